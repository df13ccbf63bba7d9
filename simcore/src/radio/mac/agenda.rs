//! What the nodes will do next, in an order that ids have no say in.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::air::Frame;
use crate::values::{AgentId, Time};

/// Each is a step in sending one node's current frame.
#[derive(Serialize, Deserialize)]
pub(super) enum Step {
    TryAccess,
    BeginData,
    EndData(Box<Frame>),
    /// `timeout` is when the node stops waiting for that.
    BeginAck {
        from: AgentId,
        timeout: Time,
    },
    EndAck {
        frame: Box<Frame>,
        timeout: Time,
    },
    AckTimeout,
}

impl Step {
    /// A frame that ends overlaps none that begins in that instant, and one that begins is sensed in it.
    fn phase(&self) -> u8 {
        match self {
            Self::EndData(_) | Self::EndAck { .. } => 0,
            Self::BeginData | Self::BeginAck { .. } => 1,
            Self::TryAccess | Self::AckTimeout => 2,
        }
    }
}

/// A node has one step at a time. The id only keeps two equal lots apart.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
struct Turn {
    time: Time,
    phase: u8,
    lot: u64,
    node: AgentId,
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Agenda(BTreeMap<Turn, Step>);

impl Agenda {
    pub fn add(&mut self, time: Time, lot: u64, node: AgentId, step: Step) {
        self.0.insert(Turn { time, phase: step.phase(), lot, node }, step);
    }

    pub fn next_time(&self) -> Option<Time> {
        self.0.first_key_value().map(|(turn, _)| turn.time)
    }

    pub fn pop_due(&mut self, now: Time) -> Option<(AgentId, Step)> {
        let (turn, step) = self.0.first_entry().filter(|entry| entry.key().time <= now)?.remove_entry();
        Some((turn.node, step))
    }

    /// The time and the node of the next step, if that is a try of the channel.
    pub fn next_try(&self) -> Option<(Time, AgentId)> {
        let (turn, _) = self.0.first_key_value().filter(|(_, step)| matches!(step, Step::TryAccess))?;
        Some((turn.time, turn.node))
    }
}
