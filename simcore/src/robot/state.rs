//! What changes in one robot, beside its place and velocity.

use std::f64::consts::PI;

use glam::DVec2;
use serde::{Deserialize, Serialize};

use super::{Command, Hardware};
use crate::values::angle::{principal, turned};
use crate::values::{Random, Vec3};

/// What a robot draws random numbers for. Each has streams of its own, so that none shifts another.
#[derive(Clone, Copy)]
pub(crate) enum Noise {
    Drive,
    Drift,
    Position,
    Neighbours,
    Rays,
    Items,
}

/// A checkpoint has it as it is, so a change to what it serialises needs a new version of that section.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Robot {
    /// That of the stream from which its noise derives.
    key: u64,
    /// From −π to π.
    pub heading: f64,
    pub command: Command,
    /// The velocity that its drive has reached, without noise.
    pub velocity: Vec3,
    /// On a differential drive, the direction of the body that blocked it on its last tick.
    pub body_in_way: Option<DVec2>,
    /// From where it is to where dead reckoning has it.
    pub position_error: Vec3,
    /// By how much the heading that it believes is to the left of the true one.
    pub heading_error: f64,
    /// In the unit of the battery's capacity.
    pub energy: f64,
    /// How many of its messages the battery has paid for.
    pub messages_paid: u64,
}

impl Robot {
    /// `random` is a stream of its own.
    pub fn new(hardware: &Hardware, random: &Random) -> Self {
        Self {
            key: random.key,
            heading: hardware.heading.map_or_else(|| random.between(-PI, PI), principal),
            command: Command::Rest,
            velocity: Vec3::ZERO,
            body_in_way: None,
            position_error: Vec3::ZERO,
            heading_error: 0.0,
            energy: hardware.battery.as_ref().map_or(0.0, |battery| battery.capacity),
            messages_paid: 0,
        }
    }

    /// A stream that is the same however often it is asked for on one tick.
    #[inline]
    pub fn noise(&self, purpose: Noise, tick: u64) -> Random {
        Random::new(self.key).numbered(purpose as u64).numbered(tick)
    }

    /// The share of its battery that is left, if it has one.
    pub fn charge(&self, hardware: &Hardware) -> Option<f64> {
        hardware.battery.as_ref().map(|battery| (self.energy / battery.capacity).max(0.0))
    }

    /// A true offset or velocity, as it believes that to be directed.
    #[inline]
    pub fn as_believed(&self, vector: Vec3) -> Vec3 {
        turned(vector, self.heading_error)
    }

    /// An offset or a velocity that it has in mind, as that is truly directed.
    #[inline]
    pub fn as_true(&self, vector: Vec3) -> Vec3 {
        turned(vector, -self.heading_error)
    }

    /// Has the battery and dead reckoning count a move by an offset, along a path of this length.
    #[inline]
    pub fn count_move(&mut self, hardware: &Hardware, offset: Vec3, length: f64, tick: u64) {
        if let Some(battery) = &hardware.battery {
            self.energy -= battery.per_distance * length;
        }
        let Some(drift) = hardware.sensors.drift.filter(|_| length > 0.0) else { return };
        // A point can move several times in a tick, and the error so far tells those moves apart.
        let random = self.noise(Noise::Drift, tick).numbered(self.position_error.element_sum().to_bits());
        let slip = drift.distance * length.sqrt() * random.normal();
        let twist = drift.heading.0 * length.sqrt() * random.normal();
        let reckoned = turned(offset, self.heading_error + 0.5 * twist) * (1.0 + slip / length);
        self.position_error += reckoned - offset;
        self.heading_error = principal(self.heading_error + twist);
    }
}
