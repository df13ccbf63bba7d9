//! Counts what becomes of messages, and notes it as events.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Surroundings;
use super::mesh::{FloodCopy, Mesh};
use crate::abi::{NO_SEAT, Row, Seat};
use crate::engine::observe::events::{EventKind, Topic};
use crate::values::AgentId;

/// How many messages have been sent, and what became of them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct MessageCounts {
    /// Calls to send or broadcast.
    pub sent: u64,
    /// Pairs of message and receiver: the sum of the three counts below.
    pub attempted: u64,
    /// Those that arrived.
    pub delivered: u64,
    /// Those that never will.
    pub lost: u64,
    /// Those still on their way.
    pub in_flight: u64,
}

/// One message's way to one receiver.
#[derive(Clone, Copy)]
pub(super) struct Attempt {
    pub sender: Seat,
    /// It may be a number that is no seat.
    pub receiver: Seat,
    /// In a mesh, all copies of a message for one receiver count as one attempt. It goes by the receiver's id,
    /// which outlasts its seat.
    pub copy: Option<(FloodCopy, AgentId)>,
}

#[derive(Default)]
pub(super) struct Ledger {
    pub counts: MessageCounts,
    /// Counted for each receiver, since the world was built or resumed.
    pub delivered_bytes: u64,
    /// There is one if messages take more than one hop.
    pub mesh: Option<Box<Mesh>>,
}

impl Ledger {
    /// Counts attempts that are no copies.
    #[inline]
    pub fn depart(&mut self, attempts: usize) {
        self.counts.attempted += attempts as u64;
        self.counts.in_flight += attempts as u64;
    }

    #[inline(always)]
    pub fn begin(&mut self, attempt: Attempt) {
        let is_new = match (attempt.copy, &mut self.mesh) {
            (Some((copy, receiver)), Some(mesh)) => mesh.send_copy(copy, receiver),
            _ => true,
        };
        self.depart(is_new.into());
    }

    #[inline]
    pub fn lose_unrecorded(&mut self, attempts: usize) {
        self.counts.in_flight -= attempts as u64;
        self.counts.lost += attempts as u64;
    }

    /// Loses an attempt that has begun.
    #[inline]
    pub fn lose(&mut self, around: &mut Surroundings, attempt: Attempt, reason: impl FnOnce() -> Arc<str>) {
        let Attempt { sender, receiver, copy } = attempt;
        if let Some((copy, receiver)) = copy
            && let Some(mesh) = &mut self.mesh
        {
            return mesh.lose_copy(copy, receiver, reason);
        }
        self.lose_unrecorded(1);
        if around.event_log.follows(Topic::Message) {
            around.event_log.note(around.state, EventKind::Lost, [receiver, sender], Some(&reason()));
        }
    }

    #[inline]
    pub fn deliver(&mut self, around: &mut Surroundings, sender: Seat, rows: &[Row]) {
        self.counts.in_flight -= rows.len() as u64;
        self.counts.delivered += rows.len() as u64;
        if around.event_log.follows(Topic::Message) {
            for &row in rows {
                let receiver = around.state.population().bodies[row].seat;
                around.event_log.note(around.state, EventKind::Delivered, [receiver, sender], None);
            }
        }
    }

    /// Loses what the floods that have died out did not deliver.
    pub fn settle_floods(&mut self, around: &mut Surroundings) {
        let population = around.state.population();
        let seat = |agent| population.seat_of(agent).unwrap_or(NO_SEAT);
        while let Some(flood) = self.mesh.as_mut().and_then(|mesh| mesh.take_ended_flood()) {
            for (receiver, reason) in flood.misses() {
                let attempt = Attempt { sender: seat(flood.origin), receiver: seat(receiver), copy: None };
                self.lose(around, attempt, || reason.clone());
            }
        }
    }
}
