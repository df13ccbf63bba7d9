//! Chooses the values at which one variant is run.
//!
//! A pilot closes in on the threshold. The last round then runs a few values around it on fresh
//! seeds, so that how they were chosen has no bearing on the tests that give the interval.

use std::ops;

use simcore::internal::{Range, Threshold};

use super::isotonic::{self, Group};

const PILOT_ROUNDS: u64 = 3;
pub const ROUNDS: u64 = PILOT_ROUNDS + 1;
const PILOT_POINTS: u64 = 9;
/// With the two ends of the range.
const MOST_TESTED_POINTS: u64 = 9;
/// The next round spans each place for the threshold whose log-likelihood is within this of the best.
const PLAUSIBLE: f64 = 3.0;

/// The runs at one value in one round.
#[derive(Clone)]
pub struct Point {
    pub number: f64,
    pub is_pilot: bool,
    pub seeds: ops::Range<u64>,
    pub successes: u64,
    /// Those that gave no outcome.
    pub failed: u64,
}

impl Point {
    pub fn runs(&self) -> u64 {
        self.seeds.end - self.seeds.start
    }
}

/// Which way things get worse.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Worse {
    Upward,
    Downward,
}

impl Worse {
    /// Turns a share of the range into one that counts from the good end, and back.
    pub fn orient(self, share: f64) -> f64 {
        if self == Self::Upward { share } else { 1.0 - share }
    }
}

pub struct Probing<'r> {
    pub range: &'r Range,
    /// The share of successes at the threshold.
    pub share: f64,
    runs: u64,
    next_seed: u64,
    rounds: u64,
    pub points: Vec<Point>,
    /// As the pilot has it.
    pub worse: Worse,
}

impl<'r> Probing<'r> {
    pub fn new(range: &'r Range, share: f64, runs: u64, first_seed: u64) -> Self {
        Self {
            range,
            share,
            runs,
            next_seed: first_seed,
            rounds: 0,
            points: Vec::new(),
            worse: Worse::Upward,
        }
    }

    /// Adds the points of a round, which the caller is to count the successes of.
    pub fn next_round(&mut self) -> &mut [Point] {
        let [near, far] = if self.rounds == 0 { [0.0, 1.0] } else { self.plausible_stretch() };
        let is_pilot = self.rounds < PILOT_ROUNDS;
        let pilot_runs = self.runs / 3 / PILOT_ROUNDS;
        let runs = if is_pilot { pilot_runs } else { self.runs - PILOT_ROUNDS * pilot_runs };
        let count = if is_pilot {
            PILOT_POINTS
        } else {
            (runs / (2 * Threshold::fewest_runs_at_a_value(self.share))).clamp(4, MOST_TESTED_POINTS) - 2
        };
        let along = |nth: u64| near + (far - near) * nth as f64 / (count - 1) as f64;
        let mut numbers: Vec<f64> =
            (0..count).map(|nth| self.range.at(self.worse.orient(along(nth)))).collect();
        if !is_pilot {
            // With these, no answer rests on the pilot's guess at which way is worse.
            numbers.extend(self.range.ends());
        }
        numbers.sort_by(f64::total_cmp);
        numbers.dedup();

        let runs_each = runs / numbers.len() as u64;
        let first = self.points.len();
        for number in numbers {
            let seeds = self.next_seed..self.next_seed + runs_each;
            self.next_seed = seeds.end;
            self.points.push(Point { number, is_pilot, seeds, successes: 0, failed: 0 });
        }
        self.rounds += 1;
        &mut self.points[first..]
    }

    /// All runs so far, one group for each value, from the good end on. A run that failed did not succeed.
    pub fn groups(&self, worse: Worse) -> Vec<Group> {
        let group = |point: &Point| Group {
            place: worse.orient(self.range.share_of(point.number)),
            runs: point.runs() as f64,
            successes: point.successes as f64,
        };
        let mut groups: Vec<Group> = self.points.iter().map(group).collect();
        groups.sort_by(|a, b| a.place.total_cmp(&b.place));
        let at_one_place = groups.chunk_by(|a, b| a.place == b.place);
        at_one_place.filter_map(|groups| groups.iter().copied().reduce(Group::pooled)).collect()
    }

    /// Settles which way is worse, and returns the places between which the threshold may well lie.
    fn plausible_stretch(&mut self) -> [f64; 2] {
        let profile = |worse| isotonic::profile(&self.groups(worse), self.share);
        let best = |worse| profile(worse).into_iter().fold(f64::NEG_INFINITY, f64::max);
        let worse = if best(Worse::Downward) > best(Worse::Upward) { Worse::Downward } else { Worse::Upward };
        let least = best(worse) - PLAUSIBLE;
        let profile = profile(worse);
        let first = profile.iter().position(|&likelihood| likelihood >= least).unwrap_or(0);
        let last = profile.iter().rposition(|&likelihood| likelihood >= least).unwrap_or(first);

        self.worse = worse;
        let groups = self.groups(worse);
        // If it lies beyond an end, runs are best spent on seeing that all the range agrees.
        if last == 0 || first == groups.len() {
            return [0.0, 1.0];
        }
        [first.saturating_sub(1), last.min(groups.len() - 1)].map(|nth| groups[nth].place)
    }
}
