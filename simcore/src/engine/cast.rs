//! Runs the algorithms' hooks over chunks of agents.

use super::effects::Failure;
use super::population::Population;
use super::session::Scope;
use super::solo::ask_role;
use super::stage::{Bench, Script, Stage};
use super::swarm::Swarm;
use super::workers::{Execution, Workers};
use crate::abi::{Body, Hook};
use crate::neighbours::prefetch;
use crate::plugin::Role;

/// Fewer bodies than this stay in the cache.
const LOOK_AHEAD_FROM: usize = 4096;

pub(crate) struct Cast {
    /// Each group's roles.
    pub roles: Vec<Vec<Role>>,
    pub workers: Workers<Bench>,
}

impl Cast {
    pub fn new(roles: Vec<Vec<Role>>, execution: Execution) -> Self {
        Self { roles, workers: Workers::new(execution) }
    }

    /// Lays out all that belongs to an agent in the order of the rows, so that a pass over the rows
    /// is a pass over memory.
    pub fn repack(&mut self, population: &mut Population) {
        for (roles, members) in self.roles.iter_mut().zip(population.repack()) {
            roles.iter_mut().for_each(|role| role.rearrange(&members));
        }
    }

    /// Runs a script for every agent. Unless one fails, the drafts become the bodies.
    pub fn run_all(&mut self, swarm: &mut Swarm, script: Script) -> Result<(), Failure> {
        let mut drafts = std::mem::take(&mut swarm.tick_start);
        let bodies = &swarm.population.bodies;
        drafts.truncate(bodies.len());
        drafts.extend_from_slice(&bodies[drafts.len()..]);
        let stage = Stage { swarm, roles: &self.roles, script };
        self.workers.each_chunk(&mut drafts, |bench, first, drafts| {
            drafts.copy_from_slice(&bodies[first..][..drafts.len()]);
            bench.rows.clear();
            bench.rows.extend(first as u32..(first + drafts.len()) as u32);
            stage.run(bench, first, drafts, false);
        });
        self.failure()?;
        let any_moved = self.workers.used().fold(false, |any, bench| any | bench.desk.effects.any_moved);
        swarm.replace_all(drafts, any_moved);
        Ok(())
    }

    /// Runs a script for the agents in these rows, each of which appears once. Their changed
    /// bodies are left among the effects.
    #[inline]
    pub fn run_some(&mut self, swarm: &Swarm, rows: &mut [u32], script: Script) -> Result<(), Failure> {
        let stage = Stage { swarm, roles: &self.roles, script };
        self.workers.each_chunk(rows, |bench, first, rows| stage.run_rows(bench, first, rows));
        self.failure()
    }

    /// Like [`run_some`](Self::run_some), for one agent.
    #[inline]
    pub fn run_one(&mut self, swarm: &Swarm, row: u32, script: Script) -> Result<(), Failure> {
        Stage { swarm, roles: &self.roles, script }.run_rows(self.workers.first(), 0, &[row]);
        self.failure()
    }

    /// Fetches, in stages, what the agents in these seats will need when their turns come.
    #[inline]
    pub fn look_ahead(&self, swarm: &Swarm, seats: &[u32]) {
        let population = &swarm.population;
        if population.bodies.len() >= LOOK_AHEAD_FROM
            && let Some(&[_, first, second, third, _, later, _, latest]) = seats.first_chunk()
        {
            prefetch(population.rows.get(latest as usize));
            prefetch(Some(population.body(later)));
            let body = population.body(third);
            prefetch(population.attributes.values.get(body.attributes as usize));
            self.roles[body.group.index()].iter().for_each(|role| role.prefetch(body.member as usize));
            if let Some(index) =
                swarm.sensing.in_use().filter(|_| population.bodies.len() >= 16 * LOOK_AHEAD_FROM)
            {
                let query = |body: &Body| (body.position, population.facts[body.group.index()].sensing);
                index.look_ahead(
                    [first, second, third].map(|seat| query(population.body(seat))),
                    &population.bodies,
                );
            }
        }
    }

    /// Has each algorithm answer its group's question for this tick.
    pub fn prepare(&mut self, swarm: &Swarm) -> Result<(), Failure> {
        for role in self.roles.iter_mut().flatten() {
            for copy in 0..swarm.society.copies() {
                if role.prepares {
                    role.prepare(|role, cues| {
                        ask_role(swarm, role, Scope::Group(copy), Hook::PREPARE, cues)
                    })?;
                }
            }
        }
        Ok(())
    }

    pub fn release_prepared(&mut self) {
        self.roles.iter_mut().flatten().for_each(Role::release_prepared);
    }

    /// The failure of the lowest id, whichever thread met it.
    #[inline]
    fn failure(&mut self) -> Result<(), Failure> {
        if self.workers.used().all(|bench| bench.desk.effects.failure.is_none()) {
            return Ok(());
        }
        let failures = self.workers.used().filter_map(|bench| bench.desk.effects.failure.take());
        failures.min_by_key(|failure| failure.seat).map_or(Ok(()), Err)
    }
}
