//! Picks the candidates that may be within a radius, by their rough places.

use super::rough::{Limits, RoughPlace};
use super::runs::RunList;
use crate::abi::{Row, Span};
use crate::space::Metric;
use crate::values::Vec3;

/// How many candidates the vector form takes at once. Columns are padded by this many, so that its
/// loads and stores may overhang.
pub(super) const PADDING: usize = 16;

/// A radius, with the limit on squared lengths that agrees with it for every rounding.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Radius {
    pub length: f64,
    pub(super) squared: f64,
    /// No distance between two cells exceeds the radius by less than this.
    pub(super) gap_on_grid: f64,
}

impl Radius {
    pub fn new(length: f64) -> Self {
        if length == 0.0 {
            return Self { length, squared: 0.0, gap_on_grid: 1.0 };
        }
        let mut squared = length * length;
        while squared.sqrt() > length && squared > 0.0 {
            squared = squared.next_down();
        }
        while squared.is_finite() && squared.next_up().sqrt() <= length {
            squared = squared.next_up();
        }
        // The square of such a distance is whole, in every metric.
        let gap_on_grid = if f64::from(length as u32) == length { 1.0 / (2.0 * length + 1.0) } else { 0.0 };
        Self { length, squared, gap_on_grid }
    }

    /// This defines who is a neighbour.
    #[inline]
    pub(super) fn covers(self, offset: Vec3, metric: Metric) -> bool {
        match metric {
            Metric::Euclidean => offset.length_squared() <= self.squared,
            metric => metric.length(offset) <= self.length,
        }
    }
}

/// Rough places sorted by cell, each with a tag that names its agent. A hole has NaN coordinates.
#[derive(Default)]
pub(super) struct Columns {
    pub xs: Vec<f32>,
    pub ys: Vec<f32>,
    /// Empty in a flat space.
    pub zs: Vec<f32>,
    pub tags: Vec<Row>,
}

impl Columns {
    #[inline(always)]
    pub fn candidates(&self) -> Candidates<'_> {
        let len = self.tags.len();
        let zs = if self.zs.is_empty() { &[] } else { &self.zs[..len] };
        Candidates { axes: [&self.xs[..len], &self.ys[..len], zs], tags: &self.tags }
    }
}

/// Columns that are known to be equally long, but for an empty third axis.
#[derive(Clone, Copy)]
pub(super) struct Candidates<'a> {
    axes: [&'a [f32]; 3],
    tags: &'a [Row],
}

impl<'a> Candidates<'a> {
    #[inline(always)]
    pub fn axes(self) -> [&'a [f32]; 3] {
        self.axes
    }

    #[inline(always)]
    pub fn tags(self) -> &'a [Row] {
        self.tags
    }

    #[inline(always)]
    pub fn len(self) -> usize {
        self.tags.len()
    }

    /// Spares the filter a test, where the space is known to be flat.
    #[inline(always)]
    pub fn flat(self) -> Self {
        Self { axes: [self.axes[0], self.axes[1], &[]], ..self }
    }
}

pub(super) struct Probe {
    pub place: RoughPlace,
    pub limits: Limits,
    /// The size of the torus, if an offset may have to cross its seam.
    pub period: Option<RoughPlace>,
    /// The asker's tag.
    pub except: Row,
}

/// What queries found, end to end.
#[derive(Default)]
pub(crate) struct Hits {
    pub len: usize,
    /// Longer than `len`.
    pub(super) tags: Vec<Row>,
    /// Filled only in a space whose offsets do not follow from coordinates.
    offsets: Vec<Vec3>,
    pub(super) run_list: RunList,
}

impl Hits {
    #[inline]
    pub fn rows(&self) -> &[Row] {
        &self.tags[..self.len]
    }

    /// One for each hit, or none if they follow from coordinates.
    #[inline]
    pub fn offsets(&self) -> &[Vec3] {
        self.offsets.get(..self.len).unwrap_or_default()
    }

    /// Replaces the hits with these, each of which has an offset.
    pub fn replace_with(&mut self, rows: &[Row], offsets: &[Vec3]) {
        self.clear();
        rows.iter().zip(offsets).for_each(|(&row, &offset)| self.push_with(offset, row));
    }

    /// Forgets the offsets too, which a query that gives none would leave in place.
    #[inline]
    pub fn clear(&mut self) {
        self.len = 0;
        self.offsets.clear();
    }

    /// Of the hits from `first` on, keeps those whose rows pass.
    pub fn retain_from(&mut self, first: usize, mut keeps: impl FnMut(Row) -> bool) {
        let end = std::mem::replace(&mut self.len, first);
        for at in first..end {
            if keeps(self.tags[at]) {
                if !self.offsets.is_empty() {
                    self.offsets[self.len] = self.offsets[at];
                }
                self.push(self.tags[at]);
            }
        }
    }

    #[inline]
    pub(super) fn reserve(&mut self, more: usize) {
        if self.tags.len() < self.len + more + PADDING {
            self.grow(2 * (self.len + more + PADDING));
        }
    }

    #[cold]
    fn grow(&mut self, len: usize) {
        self.tags.resize(len, Row::NONE);
    }

    #[inline]
    pub(super) fn push(&mut self, tag: Row) {
        self.reserve(1);
        self.tags[self.len] = tag;
        self.len += 1;
    }

    pub fn push_with(&mut self, offset: Vec3, tag: Row) {
        self.offsets.truncate(self.len);
        self.offsets.push(offset);
        self.push(tag);
    }
}

/// Appends the candidates in the runs that are possible, in order, and returns whether all of them are
/// certain. This is the form with no vector instructions.
pub(super) fn scan(
    metric: Metric,
    candidates: Candidates,
    runs: &[Span],
    probe: &Probe,
    hits: &mut Hits,
) -> bool {
    let axes = candidates.axes();
    let mut is_certain = true;
    hits.reserve(runs.iter().map(|run| run.len()).sum());
    for slot in runs.iter().flat_map(|run| run.range()) {
        let along = |axis: usize| {
            let direct = axes[axis].get(slot).map_or(0.0, |at| (at - probe.place[axis]).abs());
            probe.period.map_or(direct, |period| direct.min(period[axis] - direct).abs())
        };
        let [x, y, z] = [along(0), along(1), along(2)];
        let length = match metric {
            Metric::Euclidean => x * x + y * y + z * z,
            Metric::Manhattan => x + y + z,
            Metric::Chebyshev => x.max(y).max(z),
        };
        let tag = candidates.tags()[slot];
        // Who is kept is a matter of chance, so there is no branch on it.
        let is_kept = (length <= probe.limits.possible) & (tag != probe.except) & (tag != Row::NONE);
        is_certain &= !is_kept | (length <= probe.limits.certain);
        hits.tags[hits.len] = tag;
        hits.len += usize::from(is_kept);
    }
    is_certain
}
