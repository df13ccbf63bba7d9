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

#[cfg(feature = "host")]
mod document;
#[cfg(feature = "host")]
mod engine;
#[cfg(feature = "host")]
mod input;
#[cfg(feature = "host")]
mod maps;
#[cfg(feature = "host")]
mod neighbours;
#[cfg(feature = "host")]
mod plugin;
#[cfg(feature = "host")]
mod radio;
#[cfg(feature = "host")]
pub mod scenario;
#[cfg(feature = "host")]
pub mod space;
#[cfg(feature = "host")]
mod world;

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

/// Items that exist only with the `host` feature.
macro_rules! host {
    ($($item:item)*) => { $(#[cfg(feature = "host")] $item)* };
}

host! {
    pub use document::{Excerpt, FileError};
    pub use engine::attributes::AttributeValue;
    pub use engine::digest::Digest;
    pub use engine::error::{Moment, RunError};
    pub use engine::faults::{Agents, Fault, FaultId};
    pub use engine::goal::Outcome;
    pub use engine::journal::{Event, EventKind, Topic};
    pub use engine::limits::Limits;
    pub use engine::population::Name;
    pub use engine::post::MessageCounts;
    pub use engine::workers::Execution;
    pub use input::{InputError, expectation};
    pub use plugin::{Component, Instance, Kind, LoadError, Origin, Registry};
    pub use world::{AgentView, BuildError, Communication, ControlError, Group, Report, Start, World, WorldBuilder};
}

/// What a plugin needs.
pub mod prelude {
    pub use crate::{
        Agent, AgentId, Attribute, Batch, Bounds, CommunicationModel, Context, Declaration, Duration,
        GroupId, Message, Met, Neighbour, News, Objective, Other, Overview, Point, Received, Refusal, Time,
        Timer, Vec3, View, export_plugin, math, params, xy,
    };
}
