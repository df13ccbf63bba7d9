//! Where one variant's threshold lies, by its runs.

use simcore::internal::Range;
use statrs::distribution::{Binomial, DiscreteCDF, Hypergeometric};

use super::isotonic::{self, Group};
use super::probing::{Point, Probing, Worse};
use crate::commands::experiment::statistics::{Estimate, TAIL};

/// The most chance that monotone success is called not so.
const FALSE_ALARM: f64 = 0.01;

pub struct Finding {
    pub worse: Worse,
    /// The worst value at which the share is shown to lie above the level.
    pub holds_to: Option<f64>,
    /// The best at which it is shown to lie below.
    pub fails_from: Option<f64>,
    /// For whole numbers, the last that is good.
    pub estimate: Option<f64>,
    /// Two values, each with its share, of which the one that should be worse does plainly better.
    pub reversal: Option<[(f64, f64); 2]>,
    /// What is shown of every value in the range, if the same is of all.
    pub holds_throughout: Option<bool>,
}

impl Finding {
    /// Each side is tested from its end inward, and stops at the first value that does not pass. So
    /// a bound is wrong only if the first value beyond the threshold passes, at a chance of [`TAIL`].
    pub fn of(probing: &Probing) -> Self {
        let &Probing { range, share, worse, .. } = probing;
        let mut tested: Vec<&Point> = probing.points.iter().filter(|point| !point.is_pilot).collect();
        if worse == Worse::Downward {
            tested.reverse();
        }
        // Runs that failed count against whatever is to be shown.
        let is_above =
            |point: &&&Point| is_unlikely_low(point.runs() - point.successes, point.runs(), 1.0 - share);
        let is_below = |point: &&&Point| is_unlikely_low(point.successes + point.failed, point.runs(), share);
        let above = tested.iter().take_while(is_above).count();
        let below = tested.iter().rev().take_while(is_below).count();
        let holds_throughout = (above.max(below) == tested.len()).then_some(above > 0);

        let groups = probing.groups(worse);
        let mut finding = Self {
            worse,
            holds_to: None,
            fails_from: None,
            estimate: None,
            reversal: None,
            holds_throughout,
        };
        finding.reversal = reversal(&groups)
            .map(|pair| pair.map(|group| (range.at(worse.orient(group.place)), group.share())));
        if holds_throughout.is_none() {
            finding.holds_to = above.checked_sub(1).map(|nth| tested[nth].number);
            finding.fails_from = tested.get(tested.len() - below).map(|point| point.number);
            finding.estimate = finding.estimate_within_bounds(isotonic::crossing(&groups, share), range);
        }
        finding
    }

    /// `crossing` counts from the good end.
    fn estimate_within_bounds(&self, crossing: Option<f64>, range: &Range) -> Option<f64> {
        let between_bounds =
            || Some(range.share_of(self.holds_to?).midpoint(range.share_of(self.fails_from?)));
        let share = crossing.map(|place| self.worse.orient(place)).or_else(between_bounds)?;
        let mut exact = range.clone();
        exact.is_whole = false;
        // From here on, higher is worse.
        let sign = if self.worse == Worse::Upward { 1.0 } else { -1.0 };
        let mut number = sign * exact.at(share);
        let mut most = self.fails_from.map_or(f64::INFINITY, |bound| sign * bound);
        if range.is_whole {
            number = number.floor();
            most -= 1.0;
        }
        let least = self.holds_to.map_or(f64::NEG_INFINITY, |bound| sign * bound);
        Some((sign * number.min(most).max(least)).clamp(range.from, range.to) + 0.0)
    }

    pub fn as_estimate(&self) -> Estimate {
        let (low, high) = match self.worse {
            Worse::Upward => (self.holds_to, self.fails_from),
            Worse::Downward => (self.fails_from, self.holds_to),
        };
        Estimate { value: self.estimate, low, high }
    }
}

/// The exact one-sided binomial test of a count against a share.
fn is_unlikely_low(count: u64, runs: u64, share: f64) -> bool {
    Binomial::new(share, runs).is_ok_and(|counts| counts.cdf(count) <= TAIL)
}

/// The plainest rise, by Fisher's exact test with Bonferroni's correction for the number of pairs.
fn reversal(groups: &[Group]) -> Option<[Group; 2]> {
    let mut least_chance = FALSE_ALARM / (groups.len() * (groups.len() - 1) / 2) as f64;
    let mut plainest = None;
    for (nth, &better) in groups.iter().enumerate() {
        for &worse in groups[nth + 1..].iter().filter(|worse| worse.share() > better.share()) {
            let both = better.pooled(worse);
            let counts = Hypergeometric::new(both.runs as u64, both.successes as u64, better.runs as u64);
            let chance = counts.map_or(1.0, |counts| counts.cdf(better.successes as u64));
            if chance < least_chance {
                least_chance = chance;
                plainest = Some([better, worse]);
            }
        }
    }
    plainest
}

#[cfg(test)]
mod tests {
    use simcore::Random;
    use simcore::internal::Experiment;
    use simcore::scenario::Scenario;

    use super::super::probing::ROUNDS;
    use super::*;

    const TRIES: u64 = 200;

    fn range(ends: &str, is_whole: bool) -> Range {
        let yaml = format!("threshold: {{ success: 0.9, vary: {{ x: {ends} }} }}");
        let Ok(Experiment::Threshold(mut threshold)) =
            Scenario::parse(&yaml, "").unwrap().experiment("threshold")
        else {
            panic!()
        };
        threshold.range.is_whole = is_whole;
        threshold.range
    }

    /// What 2,000 runs find, each of which succeeds with the chance that the curve gives.
    fn findings(range: &Range, share: f64, curve: impl Fn(f64) -> f64) -> Vec<Finding> {
        let find = |nth| {
            let random = Random::new(nth);
            let mut probing = Probing::new(range, share, 2000, 0);
            for _ in 0..ROUNDS {
                for point in probing.next_round() {
                    let chance = curve(point.number);
                    point.successes =
                        point.seeds.clone().filter(|&seed| random.numbered(seed).chance(chance)).count()
                            as u64;
                }
            }
            assert!(probing.points.iter().map(Point::runs).sum::<u64>() <= 2000);
            Finding::of(&probing)
        };
        (0..TRIES).map(find).collect()
    }

    fn logistic(x: f64) -> f64 {
        1.0 / (1.0 + x.exp())
    }

    #[test]
    fn the_interval_holds_the_truth_at_least_95_times_in_100_and_is_narrow() {
        type Curve = fn(f64) -> f64;
        // Each with its level, where it crosses that, and the most that the median width may be.
        let curves: [(&str, Curve, f64, f64, f64); 7] = [
            ("four tries", |x| 1.0 - x.powi(4), 0.9, 0.562_341, 0.25),
            ("straight", |x| 1.0 - x, 0.9, 0.1, 0.16),
            ("logistic", |x| logistic(20.0 * (x - 0.5)), 0.9, 0.390_139, 0.12),
            ("levels off at 0.96", |x| 0.96 * logistic(20.0 * (x - 0.5)), 0.9, 0.364_597, 0.3),
            ("rises", |x| logistic(10.0 * (0.3 - x)), 0.5, 0.3, 0.13),
            ("a step", |x| f64::from(x < 0.371), 0.9, 0.371, 0.002),
            ("shallow", |x| 0.75 - 0.5 * x, 0.5, 0.5, 0.6),
        ];
        let range = range("{ from: 0, to: 1 }", false);
        for (name, curve, share, truth, most_width) in curves {
            let found = findings(&range, share, curve);
            // A bound that is missing counts as the end of the range, so that saying nothing is no way to pass.
            let ends = |finding: &Finding| {
                (finding.as_estimate().low.unwrap_or(0.0), finding.as_estimate().high.unwrap_or(1.0))
            };
            let holds = |finding: &&Finding| {
                finding.holds_throughout.is_none() && ends(finding).0 <= truth && truth <= ends(finding).1
            };
            let held = found.iter().filter(holds).count() as u64;
            let median =
                |mut values: Vec<f64>| *values.select_nth_unstable_by(TRIES as usize / 2, f64::total_cmp).1;
            let width = median(found.iter().map(ends).map(|(low, high)| high - low).collect());
            let error = median(
                found
                    .iter()
                    .map(|finding| finding.estimate.map_or(1.0, |value| (value - truth).abs()))
                    .collect(),
            );
            let alarms = found.iter().filter(|finding| finding.reversal.is_some()).count();
            let open = found
                .iter()
                .filter(|finding| finding.holds_to.is_none() || finding.fails_from.is_none())
                .count();
            let figures = format!(
                "{name}: held {held}, width {width:.4}, error {error:.4}, {open} open, {alarms} alarms"
            );
            println!("{figures}");
            assert!(
                100 * held >= 95 * TRIES && width <= most_width && error <= width / 2.0 && alarms <= 2,
                "{figures}"
            );
        }
    }

    #[test]
    fn among_whole_numbers_it_finds_the_last_good_one_whichever_way_is_worse() {
        let range = range("{ from: 1, to: 200 }", true);
        let found = |curve: fn(f64) -> f64| findings(&range, 0.9, curve)[0].as_estimate().parts();
        assert_eq!(found(|count| f64::from(count >= 17.0)), [17.0, 16.0, 17.0].map(Some));
        assert_eq!(found(|count| f64::from(count <= 17.0)), [17.0, 17.0, 18.0].map(Some));
    }

    #[test]
    fn a_threshold_outside_the_range_has_no_number() {
        let range = range("{ from: 0, to: 1 }", false);
        for (chance, holds) in [(1.0, true), (0.5, false)] {
            for finding in findings(&range, 0.9, |_| chance) {
                assert_eq!(
                    (finding.holds_throughout, finding.as_estimate()),
                    (Some(holds), Estimate::default())
                );
            }
        }
    }

    #[test]
    fn a_hump_and_a_dip_are_called_not_monotone() {
        let range = range("{ from: 0, to: 1 }", false);
        let hump = |x: f64| 4.0 * x * (1.0 - x);
        assert!(findings(&range, 0.9, hump).iter().all(|finding| finding.reversal.is_some()));
        assert!(findings(&range, 0.9, |x| 1.0 - hump(x)).iter().all(|finding| finding.reversal.is_some()));
    }
}
