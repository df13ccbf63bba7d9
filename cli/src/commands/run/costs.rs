//! Warns, once each, of costs that grow faster than the swarm, as soon as they can be foreseen.

use std::time::Duration;

use simcore::World;
use simcore::scenario::{Run, Scenario};

use crate::output::{Output, rounded};

/// Without ticks, the instants grow with the agents, and so the rows with their square.
const MANY_AGENTS: usize = 20;
/// Messages that grow with the swarm show as this many bytes for each agent in one instant.
const MANY_BYTES_EACH: u64 = 100_000;
const MANY_BYTES: u64 = 20_000_000;
const SLOW_METRICS: Duration = Duration::from_millis(250);
const MANY_NEIGHBOURS: f64 = 256.0;

/// For a run that writes tables and has not said how often.
pub fn warn_of_rows(scenario: &Scenario, run: &Run, output: Output) {
    let agents = run.world().population();
    let has_ticks = run.world().clock().tick_length().is_some();
    if !has_ticks && agents >= MANY_AGENTS && scenario.values()["record"]["every"].is_null() {
        output.warn(&[format!(
            "without ticks, all {agents} agents are recorded whenever a message arrives or a timer goes off; \
             `record: {{ every: 1s }}` records by time instead"
        )]);
    }
}

#[derive(Default)]
pub struct CostWatch {
    delivered_bytes: u64,
    has_warned_of_messages: bool,
    has_warned_of_metrics: bool,
}

impl CostWatch {
    /// After each instant.
    pub fn watch_messages(&mut self, world: &World, output: Output) {
        let bytes = world.delivered_bytes() - self.delivered_bytes;
        self.delivered_bytes = world.delivered_bytes();
        let agents = world.population() as u64;
        if bytes >= MANY_BYTES.max(MANY_BYTES_EACH * agents) && !self.has_warned_of_messages {
            self.has_warned_of_messages = true;
            output.warn(&[format!(
                "{agents} agents have just read {} MB of messages in one instant, which will be slow if it goes on; \
                 a shorter radio range, a wider start or shorter messages cost less",
                bytes / 1_000_000
            )]);
        }
    }

    /// After the metrics of a recorded state.
    pub fn watch_metrics(&mut self, metrics: &[(String, Option<f64>)], took: Duration, output: Output) {
        let metric = metrics.iter().find(|(name, _)| name == "mean_neighbours");
        if let Some(&(_, Some(neighbours))) = metric
            && neighbours >= MANY_NEIGHBOURS
            && took >= SLOW_METRICS
            && !self.has_warned_of_metrics
        {
            self.has_warned_of_metrics = true;
            output.warn(&[format!(
                "the metrics of each recorded state take {:.1} s, since an agent senses {} others; \
                 `record.every` records fewer states",
                took.as_secs_f64(),
                rounded(neighbours)
            )]);
        }
    }
}
