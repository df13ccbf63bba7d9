//! Algorithms that only talk, and the objective that judges their agreement.
#![forbid(unsafe_code)]

mod agreement;
mod beacon;
mod consensus;
mod filler;
mod gossip;
mod ping;
mod traffic;

simcore::export_plugin! {
    /// Broadcasts on each tick, and counts what it hears.
    agent "beacon" => beacon::Beacon,
    /// Sends at random moments, and measures what it hears and how late.
    agent "traffic" => traffic::Traffic,
    /// Sends to one agent, and times the answer.
    agent "ping" => ping::Ping,
    /// Answers every ping or echo at once.
    agent "echo" => ping::Echo,
    /// Floods one piece of news: each agent passes it on once.
    agent "gossip" => gossip::Gossip,
    /// Average consensus: moves its value toward those that it hears.
    agent "consensus" => consensus::Consensus,
    /// Met when all agents' values of an attribute lie within a tolerance.
    objective "agreement" => agreement::Agreement,
}
