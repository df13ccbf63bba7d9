//! Algorithms that only talk, and the objective that judges their agreement.
#![forbid(unsafe_code)]

mod agreement;
mod beacon;
mod consensus;
mod gossip;
mod ping;

simcore::export_plugin! {
    /// Broadcasts on each tick, and counts what it hears.
    agent "beacon" => beacon::Beacon,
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
