//! The library of Dunlin, a swarm simulator.
// Without the engine, the host's half of the ABI is never read or built.
#![cfg_attr(not(feature = "host"), allow(dead_code))]

mod abi;
mod agent;
mod attribute;
mod communication;
mod export;
mod geometry;
mod id;
mod message;
mod objective;
mod params;
mod random;
mod time;
mod view;

pub use abi::{ComponentTable, PluginTable};
pub use agent::{Agent, Context, Neighbours};
pub use attribute::{Attribute, AttributeKind, AttributeType, Declaration};
pub use communication::{Batch, CommunicationModel, Link, Transmission};
pub use geometry::{Bounds, Point, Vec3, xy};
pub use id::{AgentId, GroupId, Timer};
/// Sines, logarithms and the like that give the same bits on every platform, unlike those of `f64`.
pub use libm as math;
pub use message::{Message, Received, UnknownAgent};
pub use objective::{Met, News, Objective};
pub use params::{Parameters, Refusal, State};
pub use random::{Draw, Random};
pub use time::{Clock, Duration, DurationError, Time};
pub use view::{Neighbour, Other, Overview, View};

/// What a plugin needs.
pub mod prelude {
    pub use crate::{
        Agent, AgentId, Attribute, Batch, Bounds, CommunicationModel, Context, Declaration, Duration, GroupId,
        Message, Met, Neighbour, News, Objective, Other, Overview, Point, Received, Refusal, Time, Timer, Vec3,
        View, export_plugin, math, params, xy,
    };
}
