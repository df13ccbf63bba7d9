//! One of the host's lists of agents, as offsets and bodies.

use std::ops::Range;

use super::{Body, Found, Scene, Slice};
use crate::geometry::{Vec3, shorter_way};

/// An offset that the algorithm does not use is never computed.
#[derive(Clone)]
pub(crate) struct Sightings<'w> {
    rows: Slice<'w, u32>,
    bodies: Slice<'w, Body>,
    left: Range<usize>,
    centre: Vec3,
    way: Way<'w>,
}

/// How offsets are found.
#[derive(Clone, Copy)]
enum Way<'w> {
    Direct,
    /// With the size of the torus.
    AcrossSeams(Vec3),
    Given(Slice<'w, Vec3>),
}

impl<'w> Sightings<'w> {
    #[inline(always)]
    pub fn new(scene: &Scene<'w>, found: Found<'w>, draft: usize, centre: Vec3, radius: f64) -> Self {
        let (starts, bounds) = (&found.starts.get()[draft - found.first..], scene.bounds);
        let to_seams = (centre - bounds.min()).min(bounds.max() - centre);
        let is_near = |distance: f64| distance <= radius * (1.0 + 1e-6);
        let way = if !found.offsets.get().is_empty() {
            Way::Given(found.offsets)
        } else if scene.wraps & (is_near(to_seams.x) | is_near(to_seams.y) | (bounds.dimensions() == 3)) {
            Way::AcrossSeams(bounds.size())
        } else {
            Way::Direct
        };
        Self {
            rows: found.rows,
            bodies: scene.bodies,
            left: starts[0] as usize..starts[1] as usize,
            centre,
            way,
        }
    }

    #[inline(always)]
    fn sight(&self, at: usize, way: Way) -> (Vec3, &'w Body) {
        // SAFETY: `at` comes from `left`. The host's lists lie within its rows, which are rows of the scene.
        let body = unsafe { self.bodies.at(*self.rows.at(at) as usize) };
        let offset = match way {
            Way::Direct => body.position - self.centre,
            Way::AcrossSeams(period) => shorter_way(body.position - self.centre, period),
            // SAFETY: offsets that are given are as many as the rows.
            Way::Given(offsets) => unsafe { *offsets.at(at) },
        };
        (offset, body)
    }
}

impl<'w> Iterator for Sightings<'w> {
    type Item = (Vec3, &'w Body);

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        self.left.next().map(|at| self.sight(at, self.way))
    }

    /// Has a loop for each way, so that none of them tests it.
    #[inline(always)]
    fn fold<B, F: FnMut(B, Self::Item) -> B>(self, mut total: B, mut add: F) -> B {
        if let Way::Direct = self.way {
            for at in self.left.clone() {
                total = add(total, self.sight(at, Way::Direct));
            }
        } else {
            for at in self.left.clone() {
                total = add(total, self.sight(at, self.way));
            }
        }
        total
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        self.left.size_hint()
    }
}
