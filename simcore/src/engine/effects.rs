//! What components have asked for and the world has not yet applied.

use super::attributes::Attributes;
use super::error::RunError;
use super::outbox::Outbox;
use super::swarm::Swarm;
use crate::abi::{Body, Trouble};
use crate::geometry::{Point, Vec3};
use crate::id::{AgentId, Timer};
use crate::time::Duration;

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
    /// Places in the world's attributes, with their new values.
    writes: Vec<(u32, f64)>,
    /// The seat, the attribute's key and the text.
    pub texts: Vec<(u32, u64, String)>,
    pub outbox: Outbox,
    pub timers: Vec<TimerOrder>,
    pub told: Vec<AgentId>,
    /// That of the lowest id so far.
    pub failure: Option<Failure>,
}

impl Effects {
    /// Keeps those of a draft's attributes that differ from the world's, which start at `first`.
    #[inline]
    pub fn note_writes(&mut self, first: u32, drafted: &[f64], attributes: &Attributes) {
        for (at, &value) in (first..).zip(drafted) {
            if value.to_bits() != attributes.values[at as usize].to_bits() {
                self.writes.push((at, value));
            }
        }
    }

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
        self.writes.drain(..).for_each(|(at, value)| population.attributes.values[at as usize] = value);
        for (seat, key, text) in self.texts.drain(..) {
            population.attributes.texts.insert((population.id(seat), key), text);
        }
    }
}
