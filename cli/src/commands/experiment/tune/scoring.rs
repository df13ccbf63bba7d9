//! Runs candidates on the same seeds, and scores them.

use std::fmt;
use std::ops::Range;

use simcore::internal::{Goal, Measure, Tune};

use crate::commands::experiment::execution::{Outcome, RunResult};
use crate::commands::experiment::search::{Batch, Halt, Rounds};
use crate::commands::experiment::statistics::{Estimate, Mean, paired_rates, rate};

#[derive(Clone, Copy, PartialEq)]
pub enum Stage {
    /// They count from 1.
    Generation(u64),
    /// Chooses the winner.
    Playoff,
    /// Scores the winner, and the scenario's own values.
    Confirmation,
}

impl Stage {
    pub fn name(self) -> &'static str {
        match self {
            Self::Generation(_) => "search",
            Self::Playoff => "playoff",
            Self::Confirmation => "confirmation",
        }
    }
}

impl fmt::Display for Stage {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if let Self::Generation(number) = self {
            write!(f, "generation {number}")
        } else {
            f.write_str(self.name())
        }
    }
}

pub struct Candidate {
    pub stage: Stage,
    /// One for each range. `None` stands for the scenario as it is.
    pub numbers: Option<Vec<f64>>,
    pub batch: Batch,
    /// For each seed; `None` if the run failed, or its measure is undefined.
    values: Vec<Option<f64>>,
    /// Where times to the objective are censored.
    pub horizon: f64,
}

/// One round, with a candidate for each of the settings.
pub fn score(
    tune: &Tune,
    stage: Stage,
    settings: Vec<Option<Vec<f64>>>,
    seeds: Range<u64>,
    rounds: &mut Rounds,
) -> Result<Vec<Candidate>, Halt> {
    let batch = |numbers: &Option<Vec<f64>>| Batch {
        changes: tune.changes(numbers.as_deref().unwrap_or_default()),
        seeds: seeds.clone(),
    };
    let batches: Vec<Batch> = settings.iter().map(batch).collect();
    rounds.complete(&batches)?;
    let outcomes: Vec<Vec<RunResult>> =
        batches.iter().map(|batch| rounds.outcomes(batch)).collect::<Result<_, _>>()?;
    // With a horizon of its own, a candidate that gives up early would look fast.
    let finished = || outcomes.iter().flatten().flatten();
    let horizon = finished().filter_map(|outcome| outcome.limit_s).reduce(f64::min);
    let horizon = horizon.unwrap_or_else(|| finished().map(Outcome::latest_end_s).fold(0.0, f64::max));

    let value = |outcome: &RunResult| outcome.as_ref().ok()?.value(&tune.goal.measure, horizon);
    let candidate = |((numbers, batch), outcomes): ((_, _), &Vec<RunResult>)| Candidate {
        stage,
        numbers,
        batch,
        values: outcomes.iter().map(value).collect(),
        horizon,
    };
    Ok(settings.into_iter().zip(batches).zip(&outcomes).map(candidate).collect())
}

impl Candidate {
    pub fn runs(&self) -> u64 {
        self.values.len() as u64
    }

    /// How many of its runs gave no value.
    pub fn unscored(&self) -> u64 {
        self.values.iter().filter(|value| value.is_none()).count() as u64
    }

    pub fn score(&self, measure: &Measure) -> Estimate {
        let values = || self.values.iter().flatten().copied();
        let mean = || Mean::from_iter(values()).estimate();
        match measure {
            Measure::Success => rate(values().sum::<f64>() as u64, values().count() as u64),
            Measure::Time => mean().within(0.0, self.horizon),
            _ if values().all(|value| value >= 0.0) => mean().within(0.0, f64::INFINITY),
            _ => mean(),
        }
    }

    /// Less is better. One with fewer runs that gave no value comes first, whatever its score.
    pub fn cost(&self, goal: &Goal) -> (u64, f64) {
        (self.unscored(), self.score(&goal.measure).value.map_or(0.0, |score| goal.cost(score)))
    }

    /// How much better it does than another, seed by seed.
    pub fn gain_over(&self, other: &Self, goal: &Goal) -> Estimate {
        let pairs = self.values.iter().zip(&other.values);
        let gains: Vec<f64> =
            pairs.filter_map(|(&own, &others)| Some(goal.cost(others? - own?) + 0.0)).collect();
        let count = |gain: f64| gains.iter().filter(|&&other| other == gain).count() as u64;
        match goal.measure {
            Measure::Success => paired_rates(count(1.0), count(-1.0), gains.len() as u64),
            _ => Mean::from_iter(gains).estimate(),
        }
    }
}
