//! One world of a learning environment.

use dunlin_cli::embedding::Failure;
use serde_json::Value;
use simcore::internal::Blueprint;
use simcore::scenario::{Run, Scenario, StopReason};
use simcore::{Duration, Execution, Origin, Registry, Time};

use super::external::{self, Actions, External};
use super::observation::{Layout, Nearest};
use crate::world::advance_one_tick;

/// A scenario in which one group is external.
pub struct Task {
    blueprint: Blueprint,
    pub group: String,
}

impl Task {
    /// Also returns a run on the scenario's own seed, before any fault has struck.
    pub fn new(
        mut scenario: Scenario,
        mut registry: Registry,
        group: String,
    ) -> Result<(Self, Run), Failure> {
        registry.bundle(&external::PLUGIN).map_err(Failure::input)?;
        if registry.get(external::NAME).is_ok_and(|component| *component.origin() != Origin::Bundled) {
            return Err(Failure::input("a plugin defines `external`, and the environment needs that name"));
        }
        let groups = &scenario.values()["agents"];
        let Some(section) = groups.get(&group) else {
            let names: Vec<_> =
                groups.as_object().into_iter().flatten().map(|(name, _)| format!("`{name}`")).collect();
            return Err(Failure::input(format!(
                "there is no group named `{group}`; `agents` has {}",
                names.join(", ")
            )));
        };
        if !is_external(&section["algorithm"]) {
            scenario.set(&format!("agents.{group}.algorithm"), external::NAME)?;
        }
        scenario.execution(Execution::default().threads(1));
        let (blueprint, example) = Blueprint::new(scenario, &registry)?;
        if example.world().clock().tick_length().is_none() {
            return Err(Failure::input("a learning environment needs a clock with ticks"));
        }
        Ok((Self { blueprint, group }, example))
    }

    pub fn start(&self, seed: u64) -> Result<Run, Failure> {
        let mut run = self.blueprint.start(seed)?;
        run.advance()?;
        await_tick(&mut run)?;
        Ok(run)
    }
}

fn is_external(algorithm: &Value) -> bool {
    match algorithm {
        Value::Array(roles) => roles.iter().any(is_external),
        role => role == external::NAME || role["type"] == external::NAME,
    }
}

/// Runs all that comes before the next tick, so that an action is chosen with the news that a step would have.
fn await_tick(run: &mut Run) -> Result<(), Failure> {
    let clock = run.world().clock();
    let next_tick = Time::ZERO + clock.tick_length().unwrap_or_default() * (clock.tick() + 1);
    if run.world().next_event().is_some_and(|event| event < next_tick) && run.stopped_by().is_none() {
        let before_tick = next_tick - clock.now() - Duration::from_nanos(1);
        let span = run.end().map_or(before_tick, |end| before_tick.min(end - clock.now()));
        run.world_mut().step_by(span)?;
    }
    Ok(())
}

pub fn step(run: &mut Run, actions: &mut Actions) -> Result<(), Failure> {
    actions.during(|| advance_one_tick(run))?;
    await_tick(run)
}

/// One world's part of the arrays that a step returns, all zeros at first.
pub struct Report<'a> {
    pub observations: &'a mut [f32],
    pub is_active: &'a mut [bool],
    /// 0 while it goes on, 1 once it is over, and 2 if it has met its limit.
    pub ending: &'a mut u8,
}

impl Report<'_> {
    pub fn fill(
        &mut self,
        run: &mut Run,
        group: &str,
        layout: &Layout,
        scratch: &mut Nearest,
    ) -> Result<(), Failure> {
        let width = layout.names.len();
        run.world_mut().sense::<External>(group, &(), |ctx| {
            let number = ctx.number() as usize;
            if let Some(is_active) = self.is_active.get_mut(number) {
                *is_active = true;
                layout.fill(ctx, &mut self.observations[number * width..][..width], scratch);
            }
        })?;
        *self.ending = match run.stopped_by() {
            _ if !self.is_active.contains(&true) => 1,
            None => 0,
            Some(StopReason::Limit) => 2,
            Some(_) => 1,
        };
        Ok(())
    }
}
