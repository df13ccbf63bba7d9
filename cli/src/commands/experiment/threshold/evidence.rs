//! Which values the runs show to be good, and which bad.
//!
//! Before a value is run, a share is foretold for it, on one side of the level. The likelihood of the
//! outcome under that share, over that under the level, is evidence against any threshold that would put
//! the value on the other side. Against the true threshold, the product of such ratios is a
//! supermartingale. So by Ville's inequality it reaches 20 at most once in 20 times, however the values
//! and shares were chosen from the runs before them.

use std::ops::Range;

use simcore::math::log;

/// A threshold is ruled out by this much evidence against it.
const ENOUGH: f64 = 20.0;

/// The runs at one value in one round.
#[derive(Clone)]
pub struct Point {
    pub number: f64,
    /// They count from 1.
    pub round: u64,
    pub seeds: Range<u64>,
    /// The share that was foretold. The level itself makes no evidence.
    pub foretold: f64,
    pub successes: u64,
    /// Those that gave no outcome.
    pub failed: u64,
}

impl Point {
    pub fn runs(&self) -> u64 {
        self.seeds.end - self.seeds.start
    }

    /// The logarithm of the ratio. Runs that failed count against what was foretold.
    fn evidence(&self, level: f64) -> f64 {
        let successes = self.successes + if self.foretold < level { self.failed } else { 0 };
        let others = self.runs() - successes;
        successes as f64 * log(self.foretold / level)
            + others as f64 * log((1.0 - self.foretold) / (1.0 - level))
    }
}

/// Each value that has been run, in ascending order, with whether it is good, if every threshold that is not
/// ruled out agrees on that. `None` if all are ruled out, which monotone success makes unlikely.
pub fn verdicts(points: &[Point], level: f64) -> Option<Vec<(f64, Option<bool>)>> {
    let mut numbers: Vec<f64> = points.iter().map(|point| point.number).collect();
    numbers.sort_by(f64::total_cmp);
    numbers.dedup();
    // For each value, the evidence against its being bad, and against its being good.
    let mut against = vec![[0.0; 2]; numbers.len()];
    for point in points {
        let nth = numbers.partition_point(|&number| number < point.number);
        against[nth][usize::from(point.foretold < level)] += point.evidence(level);
    }
    let mut may_be = vec![[false; 2]; numbers.len()];
    for are_low_ones_good in [true, false] {
        for threshold in 0..=numbers.len() {
            let goodness = |nth: usize| usize::from((nth < threshold) == are_low_ones_good);
            let evidence: f64 = against.iter().enumerate().map(|(nth, against)| against[goodness(nth)]).sum();
            if evidence < log(ENOUGH) {
                may_be.iter_mut().enumerate().for_each(|(nth, may_be)| may_be[goodness(nth)] = true);
            }
        }
    }
    let verdict = |(number, [may_be_bad, may_be_good]): (f64, [bool; 2])| {
        (may_be_bad || may_be_good).then_some((number, (may_be_bad != may_be_good).then_some(may_be_good)))
    };
    numbers.into_iter().zip(may_be).map(verdict).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn point(number: f64, foretold: f64, [successes, failed, runs]: [u64; 3]) -> Point {
        Point { number, round: 1, seeds: 0..runs, foretold, successes, failed }
    }

    /// 1.5 to the power of 7 is 17, and to the power of 8 it is 26.
    #[test]
    fn eight_successes_at_three_to_two_are_enough_and_a_failed_run_never_helps() {
        let verdict = |foretold, counts| verdicts(&[point(0.0, foretold, counts)], 0.5).unwrap()[0].1;
        assert_eq!(
            [verdict(0.75, [7, 0, 7]), verdict(0.75, [8, 0, 8]), verdict(0.75, [8, 1, 9])],
            [None, Some(true), None]
        );
        assert_eq!([verdict(0.25, [0, 0, 8]), verdict(0.25, [0, 8, 8])], [Some(false), None]);
    }

    #[test]
    fn a_good_value_says_nothing_of_another_until_it_is_known_which_way_is_worse() {
        let mut points = vec![point(1.0, 0.5, [1, 0, 1]), point(2.0, 0.75, [20, 0, 20])];
        assert_eq!(verdicts(&points, 0.5).unwrap(), [(1.0, None), (2.0, Some(true))]);
        points.push(point(3.0, 0.25, [0, 0, 20]));
        assert_eq!(verdicts(&points, 0.5).unwrap()[0], (1.0, Some(true)));
        points.push(point(0.0, 0.25, [0, 0, 20]));
        assert_eq!(verdicts(&points, 0.5), None);
    }
}
