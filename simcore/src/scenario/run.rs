//! Drives a scenario's world to its end.

use std::time::Instant;

use serde::Serialize;
use serde_json::Value;

use crate::engine::error::RunError;
use crate::engine::journal::Event;
use crate::maps::Findings;
use crate::time::{Duration, Time};
use crate::world::World;

/// Why a run ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum StopReason {
    /// The objective was met.
    Objective,
    /// It reached the ticks or the time of the `stop` section.
    Limit,
    /// No event was left.
    Idle,
    /// No agent was left.
    Extinct,
    /// Its caller stopped it.
    Interrupt,
}

/// What a scenario says beyond describing its world.
#[derive(Debug)]
pub(super) struct Plan {
    pub name: Option<String>,
    pub seed: u64,
    pub end: Option<Time>,
    pub stops_on_objective: bool,
    pub record_every: u64,
    pub record_from: u64,
    pub resolved: Value,
    pub findings: Findings,
}

/// A world on its way to the end that its scenario sets.
#[derive(Debug)]
pub struct Run {
    pub(super) world: World,
    pub(super) plan: Plan,
    /// How many times it has advanced.
    advances: u64,
    last_ticked: bool,
    pub(super) setup_time: std::time::Duration,
    pub(super) stepping_time: std::time::Duration,
    /// Living agents summed over ticks.
    pub(super) agent_steps: u64,
}

impl Run {
    pub(super) fn new(world: World, plan: Plan, setup_time: std::time::Duration) -> Self {
        Self {
            world,
            plan,
            advances: 0,
            last_ticked: false,
            setup_time,
            stepping_time: Default::default(),
            agent_steps: 0,
        }
    }

    /// The world.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// The world, to act on from outside.
    pub fn world_mut(&mut self) -> &mut World {
        &mut self.world
    }

    /// Takes the events since the last call, if the scenario was told to keep them.
    pub fn drain_events(&mut self) -> impl Iterator<Item = Event> {
        self.world.drain_events()
    }

    /// The last instant that the `stop` section allows, if it sets one.
    pub fn end(&self) -> Option<Time> {
        self.plan.end
    }

    /// What looked wrong in the input, but did not keep it from being used.
    pub fn warnings(&self) -> &[String] {
        &self.plan.findings.warnings
    }

    /// The scenario as YAML, with every default filled in and every path absolute.
    pub fn resolved_scenario(&self) -> String {
        crate::document::print(&self.plan.resolved)
    }

    /// Why the run has ended, if it has.
    pub fn stopped_by(&self) -> Option<StopReason> {
        let world = &self.world;
        if self.advances == 0 {
            None
        } else if self.plan.stops_on_objective
            && world.objective().is_some_and(|outcome| outcome.met.is_some())
        {
            Some(StopReason::Objective)
        } else if world.population() == 0 {
            Some(StopReason::Extinct)
        } else if self.plan.end.is_some_and(|end| world.clock().now() >= end) {
            Some(StopReason::Limit)
        } else {
            world.next_event().is_none().then_some(StopReason::Idle)
        }
    }

    /// Runs time 0 on the first call, and on each later one the next instant, or up to the end if
    /// that comes first. Returns why the run has ended, if it has.
    pub fn advance(&mut self) -> Result<Option<StopReason>, RunError> {
        if let Some(reason) = self.stopped_by() {
            return Ok(Some(reason));
        }
        let (began, living) = (Instant::now(), self.world.population() as u64);
        let next =
            self.world.next_event().into_iter().chain(self.plan.end).min().filter(|_| self.advances > 0);
        let report =
            self.world.step_by(next.map_or(Duration::ZERO, |next| next - self.world.clock().now()))?;
        self.advances += 1;
        self.last_ticked = report.ticks > 0;
        self.agent_steps += report.ticks * living;
        self.stepping_time += began.elapsed();
        Ok(self.stopped_by())
    }

    /// Advances to the end.
    pub fn finish(&mut self) -> Result<StopReason, RunError> {
        loop {
            if let Some(reason) = self.advance()? {
                return Ok(reason);
            }
        }
    }

    /// Whether the `record` section asks for the current state. Without ticks, it counts instants.
    pub fn is_recorded(&self) -> bool {
        let clock = self.world.clock();
        let (counts, number) = match clock.tick_length() {
            Some(_) => (self.last_ticked || self.advances == 1, clock.tick()),
            None => (true, self.advances.saturating_sub(1)),
        };
        self.stopped_by().is_some()
            || (counts && number >= self.plan.record_from && number % self.plan.record_every == 0)
    }
}
