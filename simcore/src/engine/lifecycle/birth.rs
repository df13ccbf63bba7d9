//! Adds the agents that have been asked for.

use super::pending_birth::PendingBirth;
use super::room::room_for_body;
use crate::abi::{Row, Seat};
use crate::engine::Engine;
use crate::engine::error::RunError;
use crate::engine::execute::Phase;
use crate::engine::observe::events::EventKind;
use crate::robot::Command;
use crate::values::geometry::capped;
use crate::values::{Random, Vec3};

/// The stream from which a group's random places derive, by each agent's number.
pub(crate) fn start_stream(root: &Random, group: &str) -> Random {
    root.named("agents").named(group).named("start")
}

impl Engine {
    /// Adds agents for code outside the world.
    pub fn spawn(&mut self, births: Vec<PendingBirth>) -> Result<(), RunError> {
        self.pending.births = births;
        self.state.tune_indexes();
        self.apply()
    }

    #[inline]
    pub(in crate::engine) fn grant_births(&mut self) -> Result<(), RunError> {
        if self.pending.births.is_empty() {
            return Ok(());
        }
        let mut births = std::mem::take(&mut self.pending.births);
        self.give_birth(&births)?;
        if self.pending.births.is_empty() {
            births.clear();
            self.pending.births = births;
        }
        Ok(())
    }

    fn give_birth(&mut self, births: &[PendingBirth]) -> Result<(), RunError> {
        let limit = self.state.limits().agents;
        let mut lacking_states = Vec::new();
        for birth in births {
            let Some(place) = self.place_for(birth) else { continue };
            let seat = self.add_newborn(birth, place);
            let member = self.state.population().body(seat).member;
            let roles = &mut self.agents.roles_mut()[birth.group.index()];
            if !birth.give_states(roles, member, &self.state)? {
                lacking_states.push((seat, birth));
            }
            if self.state.population().living > limit {
                return Err(self.state.limit_passed(
                    "agents",
                    limit,
                    births.iter().map(|birth| birth.parent),
                ));
            }
        }
        if lacking_states.is_empty() {
            return Ok(());
        }
        let mut rows: Vec<Row> =
            lacking_states.iter().map(|&(seat, _)| self.state.population().rows[seat]).collect();
        self.agents.run_some(&self.state, &mut rows, Phase::New).map_err(|failure| self.error(failure))?;
        self.gather();
        // What a parent gives outranks what `new` sets.
        for (seat, birth) in lacking_states {
            birth.give_attributes(seat, &mut self.state);
        }
        Ok(())
    }

    /// `None` if there is no room.
    fn place_for(&self, birth: &PendingBirth) -> Option<Vec3> {
        let group = &self.state.population().groups[birth.group.index()];
        let random = || start_stream(&self.random, &group.name).numbered(group.numbers.issued());
        let radius = self.state.population().radius(birth.group);
        match birth.place {
            place if radius > 0.0 => room_for_body(&self.state, radius, place, birth.parent, &random()),
            Some(place) => self.state.has_room_at(place).then_some(place),
            None => self.state.random_vacant(&random()),
        }
    }

    /// Adds its body, its attributes, and a member with no state in each role.
    fn add_newborn(&mut self, birth: &PendingBirth, place: Vec3) -> Seat {
        let state = &mut self.state;
        let max_speed = state.population().facts[birth.group.index()].max_speed;
        let velocity = if state.space_info().is_flat { birth.velocity.with_z(0.0) } else { birth.velocity };
        let (seat, number) = state.add(birth.group, place, capped(velocity, max_speed));
        if state.population().fleet(birth.group).is_some_and(|fleet| fleet.hardware.chassis.is_some()) {
            let (robot, _, true_velocity) = state.robot_mut(state.population().rows[seat]);
            robot.command = Command::Velocity(std::mem::take(true_velocity));
        }
        self.event_log.note(state, EventKind::Born, [seat, birth.parent], None);
        birth.give_attributes(seat, state);
        self.faults.expose_newborn(seat, state);
        for role in &mut self.agents.roles_mut()[birth.group.index()] {
            role.add_members(number..number + 1);
        }
        seat
    }
}
