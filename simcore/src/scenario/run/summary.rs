//! What a run came to.

use std::collections::BTreeMap;

use serde::{Serialize, Serializer};

use super::{Run, StopReason};
use crate::engine::error::RunError;
use crate::engine::network::MessageCounts;
use crate::persist::Digest;
use crate::plugin::Origin;
use crate::scenario::Projection;

/// The version of the results format: the summary, and the tables beside it.
const FORMAT: u32 = 1;

/// The result of a run. It serialises as `summary.json`; all but `plugins` and `timing` is reproducible.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Summary {
    /// The version of the results format.
    pub version: u32,
    /// The scenario's name.
    pub name: Option<String>,
    /// The seed.
    pub seed: u64,
    /// The ticks that ran.
    pub ticks: u64,
    /// The simulated time, in seconds.
    pub time_s: f64,
    /// Why it ended.
    pub stopped_by: StopReason,
    /// The living agents.
    pub population: usize,
    /// The living agents of each group.
    pub groups: BTreeMap<String, usize>,
    /// How the objective stands, if there is one.
    pub objective: Option<ObjectiveSummary>,
    /// What became of the messages.
    pub messages: MessageCounts,
    /// The metrics of the final state.
    #[serde(serialize_with = "as_map")]
    pub metrics: Vec<(String, Option<f64>)>,
    /// What turns places back into degrees, if the space's file is in those.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub projection: Option<Projection>,
    /// Where each component in use came from: `bundled`, or a library's path.
    pub plugins: BTreeMap<String, String>,
    /// The fingerprint of the final state.
    pub digest: Digest,
    /// How long it took.
    pub timing: Timing,
}

/// The objective at the end of a run.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct ObjectiveSummary {
    /// Whether it was met.
    pub met: bool,
    /// The tick at which it first was.
    pub tick: Option<u64>,
    /// The time at which it first was, in seconds.
    pub time_s: Option<f64>,
    /// Who met it, if one agent did.
    pub by: Option<String>,
    /// Where the objective is, if it is anywhere.
    pub position: Option<Vec<f64>>,
}

/// Wall-clock times.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct Timing {
    /// Loading the scenario and making the agents.
    pub setup_s: f64,
    /// Stepping alone: not recording, and not the final metrics or digest.
    pub run_s: f64,
    /// `run_s` for one agent on one tick, in nanoseconds; `None` if no tick ran.
    pub ns_per_agent_step: Option<f64>,
    /// How many threads were at work.
    pub threads: usize,
}

fn as_map<S: Serializer>(entries: &[(String, Option<f64>)], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(entries.iter().map(|(name, value)| (name, value)))
}

impl Summary {
    /// A metric by name, if it exists and is defined.
    pub fn metric(&self, name: &str) -> Option<f64> {
        self.metrics.iter().find(|(known, _)| known == name)?.1
    }
}

impl Run {
    /// Sums the run up as it stands. One that has not ended counts as interrupted.
    pub fn summary(&self) -> Result<Summary, RunError> {
        let world = &self.world;
        let run_s = self.stepping_time.as_secs_f64();
        let dimensions = world.space().bounds().dimensions();
        let plugins = world.components().filter(|component| *component.origin() != Origin::BuiltIn);
        Ok(Summary {
            version: FORMAT,
            name: self.plan.name.clone(),
            seed: self.seed,
            ticks: world.clock().tick(),
            time_s: world.clock().now().as_secs_f64(),
            stopped_by: self.stopped_by().unwrap_or(StopReason::Interrupt),
            population: world.population(),
            groups: world.groups().map(|(name, living)| (name.into(), living)).collect(),
            objective: world.objective().map(|outcome| ObjectiveSummary {
                met: outcome.met.is_some(),
                tick: outcome.met.map(|at| at.tick),
                time_s: outcome.met.map(|at| at.time.as_secs_f64()),
                by: outcome.by.as_ref().map(ToString::to_string),
                position: outcome.position.map(|place| place.to_array()[..dimensions].into()),
            }),
            messages: world.messages(),
            digest: world.digest()?,
            metrics: world.metrics(),
            projection: self.projection(),
            plugins: plugins
                .map(|component| (component.name().into(), component.origin().to_string()))
                .collect(),
            timing: Timing {
                setup_s: self.setup_time.as_secs_f64(),
                run_s,
                ns_per_agent_step: (self.agent_steps > 0).then(|| run_s * 1e9 / self.agent_steps as f64),
                threads: world.threads(),
            },
        })
    }
}
