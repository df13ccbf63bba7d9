//! The parts of a running world. Each owns its state; `World` puts them in order.

pub(crate) mod attributes;
pub(crate) mod cast;
pub(crate) mod digest;
pub(crate) mod effects;
pub(crate) mod error;
pub(crate) mod faults;
pub(crate) mod goal;
pub(crate) mod hands;
pub(crate) mod journal;
pub(crate) mod limits;
pub(crate) mod metrics;
pub(crate) mod movement;
pub(crate) mod numbering;
pub(crate) mod outbox;
pub(crate) mod population;
pub(crate) mod post;
pub(crate) mod proximity;
pub(crate) mod session;
pub(crate) mod solo;
pub(crate) mod swarm;
pub(crate) mod timers;
pub(crate) mod workers;
