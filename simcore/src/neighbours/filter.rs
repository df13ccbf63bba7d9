//! Picks the candidates that are within a radius. This scalar form defines the result, which the
//! vector form matches bit for bit.

use std::ops::Range;

use crate::geometry::Vec3;
use crate::space::{Metric, shorter_way};

/// How many candidates the vector form takes at once. Columns are padded by this many, so that its
/// loads and stores may overhang.
pub(super) const PADDING: usize = 12;

/// Which instructions filter candidates.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Width {
    Scalar,
    #[cfg(target_arch = "x86_64")]
    Avx2(super::simd::Avx2),
}

impl Width {
    /// The widest that this processor has.
    pub fn widest() -> Self {
        #[cfg(target_arch = "x86_64")]
        if let Some(avx2) = super::simd::Avx2::detect() {
            return Self::Avx2(avx2);
        }
        Self::Scalar
    }
}

/// A radius, with the limit on squared lengths that agrees with it for every rounding.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Radius {
    pub length: f64,
    pub(super) squared: f64,
}

impl Radius {
    pub fn new(length: f64) -> Self {
        let mut squared = length * length;
        while squared.sqrt() > length && squared > 0.0 {
            squared = squared.next_down();
        }
        while squared.is_finite() && squared.next_up().sqrt() <= length {
            squared = squared.next_up();
        }
        Self { length, squared }
    }
}

/// Places sorted by cell, each with a tag that names its agent. A hole has NaN coordinates.
#[derive(Default)]
pub(super) struct Columns {
    pub xs: Vec<f64>,
    pub ys: Vec<f64>,
    /// Empty in a flat space.
    pub zs: Vec<f64>,
    pub tags: Vec<u32>,
}

impl Columns {
    pub fn place(&self, slot: usize) -> Vec3 {
        Vec3::new(self.xs[slot], self.ys[slot], self.zs.get(slot).copied().unwrap_or(0.0))
    }
}

pub(super) struct Probe {
    pub place: Vec3,
    pub radius: Radius,
    pub metric: Metric,
    /// The size of the torus, if an offset may have to cross its seam.
    pub period: Option<Vec3>,
    /// The asker's tag.
    pub except: u32,
}

/// What queries found, end to end. The columns are longer than `len`, and all equally long.
#[derive(Default)]
pub(crate) struct Hits {
    pub len: usize,
    pub(super) dx: Vec<f64>,
    pub(super) dy: Vec<f64>,
    /// Stays zero in a flat space.
    pub(super) dz: Vec<f64>,
    pub(super) tags: Vec<u32>,
    /// Scratch space for the key ranges of a query.
    pub(super) keys: Vec<Range<u32>>,
}

impl Hits {
    pub fn tags(&self) -> &[u32] {
        &self.tags[..self.len]
    }

    pub fn offsets(&self) -> [&[f64]; 3] {
        [&self.dx, &self.dy, &self.dz].map(|column| &column[..self.len])
    }

    pub fn offset(&self, index: usize) -> Vec3 {
        Vec3::new(self.dx[index], self.dy[index], self.dz[index])
    }

    /// Of the hits from `first` on, keeps those whose tags pass.
    pub fn retain_from(&mut self, first: usize, keeps: impl Fn(u32) -> bool) {
        for at in first..std::mem::replace(&mut self.len, first) {
            if keeps(self.tags[at]) {
                self.push(self.offset(at), self.tags[at]);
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
        self.tags.resize(len, 0);
        for column in [&mut self.dx, &mut self.dy, &mut self.dz] {
            column.resize(len, 0.0);
        }
    }

    pub(super) fn push(&mut self, offset: Vec3, tag: u32) {
        self.reserve(1);
        let at = self.len;
        (self.dx[at], self.dy[at], self.dz[at], self.tags[at]) = (offset.x, offset.y, offset.z, tag);
        self.len += 1;
    }
}

/// Appends the candidates in `runs` that the probe reaches, in order.
#[inline]
pub(super) fn filter(
    width: Width,
    columns: &Columns,
    runs: impl Iterator<Item = Range<usize>>,
    probe: &Probe,
    hits: &mut Hits,
) {
    match width {
        Width::Scalar => filter_scalar(columns, runs, probe, hits),
        #[cfg(target_arch = "x86_64")]
        Width::Avx2(avx2) => avx2.filter(columns, runs, probe, hits),
    }
}

fn filter_scalar(
    columns: &Columns,
    runs: impl Iterator<Item = Range<usize>>,
    probe: &Probe,
    hits: &mut Hits,
) {
    for slot in runs.flatten() {
        let mut offset = columns.place(slot) - probe.place;
        if let Some(period) = probe.period {
            offset = Vec3::from_array([0, 1, 2].map(|axis| shorter_way(offset[axis], period[axis])));
        }
        let within = match probe.metric {
            Metric::Euclidean => offset.length_squared() <= probe.radius.squared,
            metric => !offset.is_nan() && metric.length(offset) <= probe.radius.length,
        };
        if within && columns.tags[slot] != probe.except {
            hits.push(offset, columns.tags[slot]);
        }
    }
}
