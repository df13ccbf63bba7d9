//! What components have asked for and the world has not yet applied.

use super::error::RunError;
use super::swarm::Swarm;
use crate::abi::{Body, Signal, Span, Trouble};
use crate::geometry::{Point, Vec3};
use crate::id::{AgentId, Timer};
use crate::time::Duration;

/// A message that has not gone out yet.
#[derive(Clone, Copy)]
pub(crate) struct Letter {
    /// A seat, or [`Self::OUTSIDE`].
    pub sender: u32,
    /// A seat, or one of the values below.
    pub to: u32,
    pub kind: u64,
    /// Where its bytes lie.
    pub start: usize,
    pub end: usize,
}

impl Letter {
    pub const EVERYONE: u32 = Signal::EVERYONE;
    /// An agent that has died and is no longer held.
    pub const GONE: u32 = u32::MAX - 1;
    pub const OUTSIDE: u32 = u32::MAX - 2;
}

#[derive(Default)]
pub(crate) struct Outbox {
    pub letters: Vec<Letter>,
    pub bytes: Vec<u8>,
}

impl Outbox {
    #[inline]
    pub fn push(&mut self, sender: u32, to: u32, kind: u64, bytes: &[u8]) {
        let start = self.bytes.len();
        self.bytes.extend_from_slice(bytes);
        self.letters.push(Letter { sender, to, kind, start, end: self.bytes.len() });
    }

    /// Moves all of the other's letters to the end of this one.
    #[inline]
    pub fn append(&mut self, other: &mut Self) {
        if other.letters.is_empty() {
            return;
        }
        if self.letters.is_empty() {
            return std::mem::swap(self, other);
        }
        let shift = self.bytes.len();
        self.bytes.append(&mut other.bytes);
        let shifted =
            |letter: Letter| Letter { start: letter.start + shift, end: letter.end + shift, ..letter };
        self.letters.extend(other.letters.drain(..).map(shifted));
    }
}

#[derive(Clone, Copy)]
pub(crate) struct TimerOrder {
    pub seat: u32,
    pub role: u32,
    pub timer: Timer,
    /// When it first fires and its period, or `None` to cancel.
    pub schedule: Option<(Duration, Duration)>,
}

/// Why a call failed.
pub(crate) enum Cause {
    Component {
        trouble: Trouble,
        component: String,
        parameter: String,
        message: String,
    },
    Move(Vec3),
    /// More letters or timers than the limit on messages allows.
    Flood,
}

pub(crate) struct Failure {
    /// `None` for a component that has no body.
    pub seat: Option<u32>,
    pub cause: Cause,
}

impl Failure {
    pub fn into_error(self, swarm: &Swarm) -> RunError {
        let (at, agent) = (swarm.clock.into(), self.seat.map(|seat| swarm.population.name(seat).to_string()));
        match self.cause {
            Cause::Component { trouble: Trouble::PANIC, component, message, .. } => {
                RunError::Panic { component, agent, at, message }
            }
            Cause::Component { component, message, .. } => RunError::Failed { component, agent, at, message },
            Cause::Move(vector) => {
                RunError::Move { agent: agent.unwrap_or_default(), at, vector: Point(vector).to_string() }
            }
            Cause::Flood => swarm.limit_passed("messages", swarm.limits.messages, self.seat.into_iter()),
        }
    }
}

/// One thread's output. Apply merges these by agent, so how work was shared out never shows.
#[derive(Default)]
pub(crate) struct Effects {
    /// The drafts that changed, in a round that visits only some agents.
    pub bodies: Vec<Body>,
    pub any_moved: bool,
    /// Where in the world's attributes each run of `values` goes.
    pub written: Vec<Span>,
    pub values: Vec<f64>,
    /// The seat, the attribute's key and the text.
    pub texts: Vec<(u32, u64, String)>,
    pub outbox: Outbox,
    pub timers: Vec<TimerOrder>,
    pub told: Vec<AgentId>,
    /// That of the lowest id so far.
    pub failure: Option<Failure>,
}

impl Effects {
    /// Makes the changes to bodies and attributes, which concern one agent each.
    #[inline]
    pub fn write_to(&mut self, swarm: &mut Swarm) {
        // Following many moves one by one costs more than sorting afresh.
        if std::mem::take(&mut self.any_moved) && self.bodies.len() > 8 + swarm.population.living / 8 {
            swarm.outdate_indexes();
        }
        for changed in self.bodies.drain(..) {
            swarm.edit(changed.seat, |body| *body = changed);
        }
        let population = &mut swarm.population;
        let mut values = &self.values[..];
        for span in self.written.drain(..) {
            let own;
            (own, values) = values.split_at(span.range().len());
            population.attributes.values[span.range()]
                .iter_mut()
                .zip(own)
                .for_each(|(value, new)| *value = *new);
        }
        self.values.clear();
        for (seat, key, text) in self.texts.drain(..) {
            population.attributes.texts.insert((population.id(seat), key), text);
        }
    }
}
