//! One combination less another, seed by seed.

use std::io;

use simcore::internal::{Measure, Sweep};

use super::tally::Tallies;
use crate::commands::experiment::execution::Outcome;
use crate::commands::experiment::statistics::{Estimate, Mean, paired_rates};
use crate::commands::experiment::sweep::index::RunIndex;

/// Fewer pairs than this may all differ alike by chance, more often than once in twenty times.
const FEWEST_ALIKE: u64 = 6;

pub struct Difference {
    pub combination: usize,
    pub baseline: usize,
    /// The earlier of the two, if both have an objective.
    pub horizon: Option<f64>,
    /// The seeds on which only its own run met the objective in time.
    gains: u64,
    /// Those on which only the baseline's did.
    losses: u64,
    time: Mean,
    /// One for each of [`Tallies::measures`].
    pub means: Vec<Mean>,
}

/// Each pair is of places in `group`: that of a combination, and that of its baseline.
pub fn compare(
    sweep: &Sweep,
    index: &mut RunIndex,
    tallies: &Tallies,
    group: &[usize],
    pairs: &[[usize; 2]],
) -> io::Result<Vec<Difference>> {
    let mut differences: Vec<Difference> =
        pairs.iter().map(|pair| Difference::new(pair.map(|member| group[member]), tallies)).collect();
    if pairs.is_empty() {
        return Ok(differences);
    }
    for nth_seed in 0..sweep.seed_count() {
        let mut outcomes = Vec::new();
        for &combination in group {
            outcomes.push(index.outcome(sweep.runs_of(combination).start + nth_seed)?.and_then(Result::ok));
        }
        for (difference, pair) in differences.iter_mut().zip(pairs) {
            if let [Some(own), Some(baseline)] = pair.map(|member| &outcomes[member]) {
                difference.add(own, baseline, &index.metrics);
            }
        }
    }
    Ok(differences)
}

impl Difference {
    fn new([combination, baseline]: [usize; 2], tallies: &Tallies) -> Self {
        let horizon = |nth: usize| Some(tallies.combinations[nth].objective.as_ref()?.horizon);
        Self {
            combination,
            baseline,
            horizon: horizon(combination).zip(horizon(baseline)).map(|(own, baseline)| own.min(baseline)),
            gains: 0,
            losses: 0,
            time: Mean::default(),
            means: vec![Mean::default(); tallies.measures.len()],
        }
    }

    /// Adds the two runs of one seed.
    fn add(&mut self, own: &Outcome, baseline: &Outcome, metrics: &[String]) {
        let horizon = self.horizon.unwrap_or(0.0);
        let own_time = own.met_s.filter(|&time| time <= horizon);
        let baseline_time = baseline.met_s.filter(|&time| time <= horizon);
        self.time.add(own_time.unwrap_or(horizon) - baseline_time.unwrap_or(horizon));
        match (own_time, baseline_time) {
            (Some(_), None) => self.gains += 1,
            (None, Some(_)) => self.losses += 1,
            _ => {}
        }
        let values = own.measures(metrics).zip(baseline.measures(metrics));
        for (mean, values) in self.means.iter_mut().zip(values) {
            if let (Some(own), Some(baseline)) = values {
                mean.add(own - baseline);
            }
        }
    }

    /// The seeds on which neither run failed.
    pub fn pairs(&self) -> u64 {
        self.time.count
    }

    /// Of the success rate and of the restricted time, if both have an objective.
    pub fn of_objective(&self) -> Option<[Estimate; 2]> {
        self.horizon.map(|_| [paired_rates(self.gains, self.losses, self.pairs()), self.time.estimate()])
    }

    /// Whether one of its estimates shows that the two differ, with no run failed that might have changed it.
    pub fn is_clear(&self, estimate: Estimate, sweep: &Sweep) -> bool {
        let has_width = estimate.low < estimate.high;
        estimate.excludes_zero()
            && self.pairs() == sweep.seed_count()
            && (has_width || self.pairs() >= FEWEST_ALIKE)
    }

    /// As a report shows it.
    pub fn estimate(&self, measure: &Measure, tallies: &Tallies) -> Estimate {
        let horizon = self.horizon.unwrap_or(0.0);
        match (measure, self.of_objective()) {
            (Measure::Success, Some([success, _])) => success,
            (Measure::Time, Some([_, time])) => time.within(-horizon, horizon),
            _ => tallies.index_of(measure).map(|nth| self.means[nth].estimate()).unwrap_or_default(),
        }
    }
}
