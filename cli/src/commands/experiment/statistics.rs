//! Estimates with their 95% intervals.

use std::cell::Cell;

use serde::Serialize;
use statrs::distribution::{Binomial, ContinuousCDF, DiscreteCDF, StudentsT};

const TAIL: f64 = 0.025;
/// The normal quantile of `1 - TAIL`.
const Z: f64 = 1.959_963_984_540_054;

/// A part that the runs do not determine is `None`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Estimate {
    pub value: Option<f64>,
    pub low: Option<f64>,
    pub high: Option<f64>,
}

impl Estimate {
    pub fn parts(self) -> [Option<f64>; 3] {
        [self.value, self.low, self.high]
    }

    /// One that has no interval.
    pub fn exactly(value: f64) -> Self {
        Self { value: Some(value), ..Self::default() }
    }

    /// With the ends of its interval cut off at what the value can be.
    pub fn within(self, least: f64, most: f64) -> Self {
        Self { low: self.low.map(|low| low.max(least)), high: self.high.map(|high| high.min(most)), ..self }
    }

    pub fn excludes_zero(self) -> bool {
        self.low > Some(0.0) || self.high.is_some_and(|high| high < 0.0)
    }

    pub fn negated(self) -> Self {
        let negate = |part: Option<f64>| part.map(|part| 0.0 - part);
        Self { value: negate(self.value), low: negate(self.high), high: negate(self.low) }
    }

    fn of_share(value: f64, centre: f64, reach: f64, least: f64) -> Self {
        let low = (centre - reach).min(value);
        let high = (centre + reach).max(value);
        let [value, low, high] = [value, low, high].map(|part| Some(part.clamp(least, 1.0)));
        Self { value, low, high }
    }
}

/// Welford's running mean and variance.
#[derive(Clone, Copy, Default)]
pub struct Mean {
    pub count: u64,
    mean: f64,
    squares: f64,
    has_negative: bool,
}

impl Mean {
    pub fn add(&mut self, value: f64) {
        self.count += 1;
        self.has_negative |= value < 0.0;
        let gap = value - self.mean;
        self.mean += gap / self.count as f64;
        self.squares += gap * (value - self.mean);
    }

    pub fn has_negative(self) -> bool {
        self.has_negative
    }

    /// The value, if there has been only one, however often.
    pub fn constant(self) -> Option<f64> {
        (self.count > 0 && self.squares == 0.0).then_some(self.mean)
    }

    /// With Student's t interval.
    pub fn estimate(self) -> Estimate {
        let count = self.count as f64;
        let t = (self.count > 1).then(|| students_t(self.count - 1));
        let reach = t.map(|t| t * (self.squares / (count - 1.0) / count).sqrt());
        Estimate {
            value: (self.count > 0).then_some(self.mean),
            low: reach.map(|reach| self.mean - reach),
            high: reach.map(|reach| self.mean + reach),
        }
    }
}

impl FromIterator<f64> for Mean {
    fn from_iter<I: IntoIterator<Item = f64>>(values: I) -> Self {
        let mut mean = Self::default();
        values.into_iter().for_each(|value| mean.add(value));
        mean
    }
}

/// The quantile of `1 - TAIL`, for at least one degree of freedom.
fn students_t(degrees: u64) -> f64 {
    thread_local! {
        // It takes a search, and nearly all means of a sweep are of the same number of runs.
        static LAST: Cell<(u64, f64)> = const { Cell::new((0, 0.0)) };
    }
    if degrees > 1000 {
        // The search loses digits and then its way as they grow, and here Fisher's expansion has eight places.
        let degrees = degrees as f64;
        let first = (Z.powi(3) + Z) / 4.0;
        let second = (5.0 * Z.powi(5) + 16.0 * Z.powi(3) + 3.0 * Z) / 96.0;
        return Z + first / degrees + second / (degrees * degrees);
    }
    if LAST.get().0 != degrees {
        let distribution = StudentsT::new(0.0, 1.0, degrees as f64).expect("there is a degree of freedom");
        LAST.set((degrees, distribution.inverse_cdf(1.0 - TAIL)));
    }
    LAST.get().1
}

/// With Wilson's score interval.
pub fn rate(successes: u64, trials: u64) -> Estimate {
    if trials == 0 {
        return Estimate::default();
    }
    let count = trials as f64;
    let share = successes as f64 / count;
    let centre = share + Z * Z / (2.0 * count);
    let reach = Z * (share * (1.0 - share) / count + Z * Z / (4.0 * count * count)).sqrt();
    let scale = 1.0 + Z * Z / count;
    Estimate::of_share(share, centre / scale, reach / scale, 0.0)
}

/// The difference of two rates over paired trials, given those that only the first and only the
/// second won. The interval is Agresti and Min's, which adds a half to each cell of the table.
pub fn paired_rates(gains: u64, losses: u64, pairs: u64) -> Estimate {
    if pairs == 0 {
        return Estimate::default();
    }
    let net = gains as f64 - losses as f64;
    let count = pairs as f64 + 2.0;
    let reach = Z * ((gains + losses + 1) as f64 - net * net / count).sqrt() / count;
    Estimate::of_share(net / pairs as f64, net / count, reach, -1.0)
}

/// The median of this many times, of which the ascending ones given are known and the rest are later.
/// Its interval is the pair of order statistics that covers it for any distribution.
pub fn median(known: &[f64], count: u64) -> Estimate {
    let Ok(below) = Binomial::new(0.5, count) else { return Estimate::default() };
    let rank = |rank: u64| known.get(rank.checked_sub(1)? as usize).copied();
    let mut outer = 0;
    let mut inner = count / 2 + 1;
    while outer + 1 < inner {
        let middle = outer.midpoint(inner);
        if below.cdf(middle - 1) <= TAIL {
            outer = middle;
        } else {
            inner = middle;
        }
    }
    Estimate { value: rank(count.div_ceil(2)), low: rank(outer), high: rank(count + 1 - outer) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn assert_is(found: Estimate, expected: [f64; 3]) {
        let is_near = found
            .parts()
            .into_iter()
            .zip(expected)
            .all(|(part, expected)| (part.unwrap() - expected).abs() < 1e-5);
        assert!(is_near, "{found:?}");
    }

    /// The expected values are those of statsmodels and SciPy.
    #[test]
    fn rates_and_means_have_the_intervals_that_other_software_gives() {
        assert_is(rate(81, 263), [0.307_985, 0.255_289, 0.366_210]);
        assert_is(rate(0, 20), [0.0, 0.0, 0.161_125]);
        let mean = Mean::from_iter([3.0, 1.0, 4.0, 1.0, 5.0, 9.0, 2.0, 6.0]);
        assert_is(mean.estimate(), [3.875, 1.577_300, 6.172_700]);
        for (degrees, quantile) in [(1000, 1.962_339_08), (1001, 1.962_336_71), (100_000, 1.959_987_71)] {
            assert!((students_t(degrees) - quantile).abs() < 1e-8, "{degrees}");
        }
    }

    /// The ranks are those of SciPy's `quantile_test`.
    #[test]
    fn a_median_needs_half_of_the_runs_to_have_finished_and_its_interval_more() {
        let times: Vec<f64> = (1..=200).map(f64::from).collect();
        assert_is(median(&times, 200), [100.0, 86.0, 115.0]);
        assert_is(median(&times[..6], 6), [3.0, 1.0, 6.0]);
        assert_eq!(median(&times[..5], 5).parts(), [Some(3.0), None, None]);
        assert_eq!(median(&times[..14], 20).parts(), [Some(10.0), Some(6.0), None]);
        assert_eq!(median(&times[..9], 20).parts(), [None, Some(6.0), None]);
    }

    #[test]
    fn the_interval_of_paired_rates_covers_the_truth_in_about_19_of_20_samples() {
        let random = simcore::Random::new(1);
        let covers = |_: &u32| {
            let draws: Vec<f64> = (0..60).map(|_| random.uniform()).collect();
            let count =
                |range: std::ops::Range<f64>| draws.iter().filter(|draw| range.contains(draw)).count() as u64;
            let Estimate { low, high, .. } = paired_rates(count(0.0..0.25), count(0.25..0.35), 60);
            (low..=high).contains(&Some(0.15))
        };
        assert!((3760..3880).contains(&(0..4000).filter(covers).count()));
    }
}
