//! One of the host's lists of agents, as offsets and bodies.

use std::cell::Cell;
use std::ops::Range;

use glam::DVec2;

use crate::abi::{Body, Found, Row, Scene, Slice};
use crate::values::Vec3;
use crate::values::geometry::shorter_way;

/// The lists that the host filled last in a call, if it has filled any.
pub(crate) type NeighbourCache<'w> = Cell<Option<FoundLists<'w>>>;

/// Some lists, with what holds for all of them.
#[derive(Clone, Copy)]
pub(crate) struct FoundLists<'w> {
    pub found: Found<'w>,
    count: usize,
    /// Around a place strictly between these corners, the rule is [`OffsetRule::Flat`].
    interior: [DVec2; 2],
    elsewhere: OffsetRule,
}

/// How offsets are found.
#[derive(Clone, Copy, PartialEq)]
enum OffsetRule {
    Flat,
    FlatAcrossSeams,
    Solid,
    SolidAcrossSeams,
    Given,
}

impl<'w> FoundLists<'w> {
    pub const NONE: Self =
        Self { found: Found::NONE, count: 0, interior: [DVec2::ZERO; 2], elsewhere: OffsetRule::Flat };

    /// Works out the rest, once the host has filled in what it found within this radius.
    #[inline]
    pub fn finish(&mut self, scene: &Scene<'w>, radius: f64) {
        self.elsewhere = match (scene.bounds.dimensions(), scene.wraps) {
            _ if !self.found.offsets.get().is_empty() => OffsetRule::Given,
            (2, false) => OffsetRule::Flat,
            (2, true) => OffsetRule::FlatAcrossSeams,
            (_, false) => OffsetRule::Solid,
            (_, true) => OffsetRule::SolidAcrossSeams,
        };
        if self.elsewhere == OffsetRule::FlatAcrossSeams {
            let min = scene.bounds.min().truncate();
            let max = scene.bounds.max().truncate();
            let margin = radius * (1.0 + 1e-6);
            let rounding = 1e-15 * (min.abs() + max.abs());
            self.interior = [min + margin + rounding, max - margin - rounding];
        }
        self.count = self.found.starts.get().len().saturating_sub(1);
    }

    #[inline]
    pub fn cover(&self, draft: usize) -> bool {
        draft.wrapping_sub(self.found.first) < self.count
    }

    #[inline(always)]
    pub fn of(&self, draft: usize, centre: Vec3, scene: &'w Scene<'w>) -> NeighbourIter<'w> {
        assert!(self.cover(draft));
        let Found { first, starts, rows, offsets } = self.found;
        // SAFETY: there is one more start than there are lists.
        let [start, end] = [0, 1].map(|past| unsafe { *starts.at(draft - first + past) } as usize);
        let room = (centre.truncate() - self.interior[0]).min(self.interior[1] - centre.truncate());
        let rule = if room.min_element() > 0.0 { OffsetRule::Flat } else { self.elsewhere };
        NeighbourIter { rows, offsets, bodies: scene.bodies, scene, left: start..end, centre, rule }
    }
}

/// An offset that the algorithm does not use is never computed.
#[derive(Clone)]
pub(crate) struct NeighbourIter<'w> {
    rows: Slice<'w, Row>,
    offsets: Slice<'w, Vec3>,
    bodies: Slice<'w, Body>,
    scene: &'w Scene<'w>,
    left: Range<usize>,
    centre: Vec3,
    rule: OffsetRule,
}

impl<'w> NeighbourIter<'w> {
    /// Whether the host has given the offsets, as it does wherever senses err.
    #[inline(always)]
    pub fn are_given(&self) -> bool {
        self.rule == OffsetRule::Given
    }

    #[inline(always)]
    fn neighbour_at(&self, at: usize, rule: OffsetRule, period: Vec3) -> (Vec3, &'w Body) {
        // SAFETY: `at` comes from `left`. The host's lists lie within its rows, which are rows of the scene.
        let body = unsafe { self.bodies.at(self.rows.at(at).index()) };
        let direct = body.position - self.centre;
        let offset = match rule {
            OffsetRule::Flat => direct.with_z(0.0),
            OffsetRule::FlatAcrossSeams => shorter_way(direct, period).with_z(0.0),
            OffsetRule::Solid => direct,
            OffsetRule::SolidAcrossSeams => shorter_way(direct, period),
            // SAFETY: offsets that are given are as many as the rows.
            OffsetRule::Given => unsafe { *self.offsets.at(at) },
        };
        (offset, body)
    }

    #[inline(always)]
    fn fold_by<B>(
        &self,
        rule: OffsetRule,
        mut total: B,
        add: &mut impl FnMut(B, (Vec3, &'w Body)) -> B,
    ) -> B {
        let period = self.scene.bounds.size();
        for at in self.left.clone() {
            total = add(total, self.neighbour_at(at, rule, period));
        }
        total
    }
}

impl<'w> Iterator for NeighbourIter<'w> {
    type Item = (Vec3, &'w Body);

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        self.left.next().map(|at| self.neighbour_at(at, self.rule, self.scene.bounds.size()))
    }

    /// The common rules have loops of their own, in which sums over `z` fall away.
    #[inline(always)]
    fn fold<B, F: FnMut(B, Self::Item) -> B>(self, total: B, mut add: F) -> B {
        match self.rule {
            OffsetRule::Flat => self.fold_by(OffsetRule::Flat, total, &mut add),
            OffsetRule::FlatAcrossSeams => self.fold_by(OffsetRule::FlatAcrossSeams, total, &mut add),
            rule => self.fold_by(rule, total, &mut add),
        }
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        self.left.size_hint()
    }
}
