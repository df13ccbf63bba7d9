//! The memory that calls reuse.

use std::sync::Arc;

use super::effects::Effects;
use crate::abi::{Body, ItemFacts, Row, Span};
use crate::engine::navigating::Steering;
use crate::engine::observe::mark::Mark;
use crate::engine::sensing::{NeighbourLists, Perception, RayCaster};
use crate::neighbours::Hits;
use crate::values::Vec3;

/// One thread's buffers for the agents that it runs.
#[derive(Default)]
pub(super) struct WorkerBuffers {
    pub drafts: Vec<Body>,
    /// The row of each draft.
    pub rows: Vec<Row>,
    pub moves: Vec<Vec3>,
    pub attributes: Vec<f64>,
    pub notice_spans: Vec<Span>,
    pub call: CallBuffers,
}

/// What host functions answer from, and write to.
#[derive(Default)]
pub(super) struct CallBuffers {
    pub neighbours: NeighbourLists,
    pub nearby: Hits,
    pub nearby_starts: [u32; 2],
    /// Those for hardware, items and paths, which most worlds never need.
    pub robots: Option<Box<RobotBuffers>>,
    pub adjacent: Vec<Vec3>,
    /// The reasons that a communication model has given for losses.
    pub reasons: Vec<Arc<str>>,
    pub marks: Vec<Mark>,
    pub effects: Effects,
}

#[derive(Default)]
pub(super) struct RobotBuffers {
    pub perception: Perception,
    /// One agent's perceived neighbours, and where their list starts and ends.
    pub neighbours: Hits,
    pub starts: [u32; 2],
    pub rays: RayCaster,
    pub items: Vec<ItemFacts>,
    pub path: Vec<Vec3>,
    pub steering: Steering,
}
