//! The objective, and whether it has been met.

use std::cell::Cell;

use super::effects::Failure;
use super::error::Moment;
use super::journal::{EventKind, Journal, NO_AGENT};
use super::naming::Name;
use super::solo::Solo;
use super::swarm::Swarm;
use crate::abi::{Cues, Hook, Judgement};
use crate::checkpoint::{CheckpointError, Loader, Saver};
use crate::geometry::Vec3;
use crate::id::AgentId;

/// How the objective stands.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Outcome {
    /// When it was first met, if it has been.
    pub met: Option<Moment>,
    /// Who met it, if one agent did.
    pub by: Option<Name>,
    /// Where it is now, if it is anywhere.
    pub position: Option<Vec3>,
}

pub(crate) struct Goal {
    pub solo: Solo,
    pub outcome: Outcome,
}

impl Goal {
    pub fn new(solo: Solo, swarm: &Swarm) -> Result<Self, Failure> {
        let mut goal = Self { solo, outcome: Outcome::default() };
        goal.call(swarm, Hook::NEW)?;
        Ok(goal)
    }

    fn call(&mut self, swarm: &Swarm, hook: Hook) -> Result<Judgement, Failure> {
        let answer = Cell::new(Judgement::default());
        self.solo.desk.effects.told.clear();
        self.solo.call(swarm, hook, &Cues { news: Some(&answer), ..Cues::NONE })?;
        self.outcome.position = Some(answer.get().position).filter(|position| position.is_finite());
        Ok(answer.get())
    }

    pub fn save(&self, out: &mut Saver) {
        let Outcome { met, by, position } = &self.outcome;
        out.put(&(met.map(|at| (at.tick, at.time)), by.as_ref().map(Name::parts), position));
    }

    pub fn load(&mut self, saved: &mut Loader) -> Result<(), CheckpointError> {
        let (met, by, position): (Option<_>, Option<_>, _) = saved.take()?;
        self.outcome = Outcome {
            met: met.map(|(tick, time)| Moment { tick, time }),
            by: by.map(Name::from_parts),
            position,
        };
        Ok(())
    }

    pub fn step(&mut self, swarm: &Swarm) -> Result<(), Failure> {
        self.call(swarm, Hook::STEP).map(drop)
    }

    /// When the objective is met for the first time, returns the news and the rows that hear it.
    pub fn judge(
        &mut self,
        swarm: &Swarm,
        journal: &mut Journal,
    ) -> Result<Option<(Judgement, Vec<u32>)>, Failure> {
        let judgement = self.call(swarm, Hook::JUDGE)?;
        if !judgement.met || self.outcome.met.is_some() {
            return Ok(None);
        }
        let population = &swarm.population;
        let finder = population.living_seat(AgentId(judgement.by));
        self.outcome.met = Some(swarm.clock.into());
        self.outcome.by = finder.map(|seat| population.name(seat));
        journal.note(
            swarm.clock,
            population,
            EventKind::ObjectiveMet,
            [finder.unwrap_or(NO_AGENT), NO_AGENT],
            None,
        );

        let mut audience: Vec<u32> = if judgement.selective {
            self.solo.desk.effects.told.iter().filter_map(|&id| population.living_seat(id)).collect()
        } else {
            population.in_id_order().filter(|body| body.is_connected()).map(|body| body.seat).collect()
        };
        audience.iter_mut().for_each(|agent| *agent = population.rows[*agent as usize]);
        audience.sort_unstable();
        audience.dedup();
        Ok(Some((judgement, audience)))
    }
}
