//! A scenario that has been read once, and starts a run on any seed.

use std::sync::Arc;
use std::time::Instant;

use super::Scenario;
use super::error::ScenarioError;
use super::reader::Reader;
use super::run::{Run, RunPlan};
use crate::plugin::Registry;
use crate::world::WorldBuilder;

/// Its runs share one space and one set of parameters, and read no file again.
pub struct Blueprint {
    scenario: Scenario,
    builder: WorldBuilder,
    plan: Arc<RunPlan>,
}

impl Blueprint {
    /// Also returns the run that [`Scenario::start`] would.
    pub fn new(scenario: Scenario, registry: &Registry) -> Result<(Self, Run), ScenarioError> {
        let mut kept = None;
        let run = Reader::new(&scenario.document, registry)
            .load(scenario.execution, scenario.keeps_events, |builder| kept = Some(builder.clone()))
            .map_err(|mistake| scenario.explain(mistake))?;
        let builder = kept.expect("a run has had a builder");
        Ok((Self { scenario, builder, plan: run.plan.clone() }, run))
    }

    /// The run that the scenario would start with this seed.
    pub fn start(&self, seed: u64) -> Result<Run, ScenarioError> {
        let began = Instant::now();
        let world =
            self.builder.clone().seed(seed).build().map_err(|error| self.scenario.explain(error.into()))?;
        Ok(Run::new(world, self.plan.clone(), seed, began.elapsed()))
    }
}
