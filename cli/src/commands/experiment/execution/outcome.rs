//! What an experiment keeps of one run.

use serde::{Deserialize, Serialize};
use serde_json::json;
use simcore::Time;
use simcore::internal::Measure;
use simcore::scenario::{Run, Summary};

/// The counts of a row, in the order of [`Outcome::counts`].
pub const COUNTS: [&str; 7] = ["ticks", "population", "sent", "attempted", "delivered", "lost", "in_flight"];

/// A run that has failed has its reason.
pub type RunResult = Result<Outcome, String>;

#[derive(Serialize, Deserialize)]
pub struct Outcome {
    pub counts: [u64; COUNTS.len()],
    pub time_s: f64,
    /// When `stop` would have ended it.
    pub limit_s: Option<f64>,
    pub stopped_by: String,
    pub met: Option<bool>,
    pub met_s: Option<f64>,
    pub digest: String,
    pub metrics: Vec<(String, Option<f64>)>,
    /// Whether all that is expected held, if anything is.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub held: Option<bool>,
    /// For each time of `over_time` before the run's end, each of its measures.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub samples: Vec<Vec<Option<f64>>>,
}

impl Outcome {
    pub fn of(run: &Run, summary: Summary) -> Self {
        let messages = summary.messages;
        let objective = summary.objective;
        Self {
            counts: [
                summary.ticks,
                summary.population as u64,
                messages.sent,
                messages.attempted,
                messages.delivered,
                messages.lost,
                messages.in_flight,
            ],
            time_s: summary.time_s,
            limit_s: run.end().map(Time::as_secs_f64),
            stopped_by: json!(summary.stopped_by).as_str().unwrap_or_default().into(),
            met: objective.as_ref().map(|objective| objective.met),
            met_s: objective.and_then(|objective| objective.time_s),
            digest: summary.digest.to_string(),
            metrics: summary.metrics,
            held: None,
            samples: Vec::new(),
        }
    }

    pub fn metric(&self, name: &str) -> Option<f64> {
        self.metrics.iter().find(|(known, _)| known == name)?.1
    }

    /// Its counts, and then its value of each of these metrics.
    pub fn measures<'a>(&'a self, metrics: &'a [String]) -> impl Iterator<Item = Option<f64>> + 'a {
        let counts = self.counts.iter().map(|&count| Some(count as f64));
        counts.chain(metrics.iter().map(|name| self.metric(name)))
    }

    /// When it ended, or when `stop` would have ended it.
    pub fn latest_end_s(&self) -> f64 {
        self.limit_s.unwrap_or(self.time_s)
    }

    /// An objective that was met after the horizon counts as not met.
    pub fn value(&self, measure: &Measure, horizon: f64) -> Option<f64> {
        let met_s = self.met_s.filter(|&time| time <= horizon);
        match measure {
            Measure::Time => self.met.map(|_| met_s.unwrap_or(horizon)),
            Measure::Success => self.held.or(self.met.map(|_| met_s.is_some())).map(f64::from),
            Measure::Count(name) => Some(self.counts[COUNTS.iter().position(|count| count == name)?] as f64),
            Measure::Metric(name) => self.metric(name).filter(|value| value.is_finite()),
        }
    }

    /// The first way in which it is not as an earlier run was, in words. It may have more metrics.
    pub fn difference(&self, earlier: &Self) -> Option<String> {
        if self.digest != earlier.digest {
            return Some(format!("the digest is now {}, and was {}", self.digest, earlier.digest));
        }
        let changed = earlier.metrics.iter().find(|(name, value)| self.metric(name) != *value);
        changed.map(|(name, _)| format!("the metric `{name}` has changed"))
    }
}
