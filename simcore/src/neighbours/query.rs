//! Asks an index who is around a place.

use std::ops::{ControlFlow, Range};

use super::filter::{Columns, Hits, PADDING, Probe, Radius, Search, Sieve};
use super::index::{HOLE, Index};
use super::lattice::Block;
use super::prefetch;
use crate::abi::Body;
use crate::geometry::{Vec3, xy};
use crate::space::{Geometry, Graph, Space};

/// Neighbour lists are filled until they hold this many entries, which bounds their memory however
/// crowded the world is.
const LIST_BUDGET: usize = 4096;

/// Agents that sense equally far, and where the list of each ends.
pub(crate) struct Askers<'a> {
    pub bodies: &'a [Body],
    pub rows: &'a [u32],
    pub ends: &'a mut Vec<u32>,
}

impl Askers<'_> {
    /// Has `query` append each one's list, until they are long enough.
    #[inline(always)]
    pub fn each(self, hits: &mut Hits, mut query: impl FnMut(Vec3, u32, &mut Hits)) {
        for &row in self.rows {
            let body = &self.bodies[row as usize];
            if body.is_sensed() {
                query(body.position, row, hits);
            }
            self.ends.push(hits.len as u32);
            if hits.len >= LIST_BUDGET {
                break;
            }
        }
    }
}

struct Query<'a, A> {
    index: &'a Index,
    radius: Radius,
    askers: A,
    hits: &'a mut Hits,
}

impl Search for Query<'_, (Vec3, u32)> {
    #[inline(always)]
    fn run(self, sieve: impl Sieve) {
        let Self { index, radius, askers: (place, except), hits } = self;
        index.sift(
            sieve,
            Probe { place, radius, period: None, except, is_dense: index.lattice.is_dense(radius.length) },
            hits,
        );
    }
}

impl Search for Query<'_, Askers<'_>> {
    #[inline(always)]
    fn run(self, sieve: impl Sieve) {
        let Self { index, radius, askers, hits } = self;
        let is_dense = index.lattice.is_dense(radius.length);
        askers.each(
            hits,
            #[inline(always)]
            |place, except, hits| {
                index.sift(sieve, Probe { place, radius, period: None, except, is_dense }, hits)
            },
        );
    }
}

impl Index {
    /// Appends the agents within the radius of a place, but for the one tagged `except`.
    #[inline]
    pub fn query(&self, space: &dyn Space, place: Vec3, radius: Radius, except: u32, hits: &mut Hits) {
        match self.lattice.geometry {
            Geometry::Flat(metric) | Geometry::Torus(metric) => {
                self.width.run(metric, Query { index: self, radius, askers: (place, except), hits })
            }
            _ if let Some(graph) = space.downcast() => {
                self.follow_edges(graph, place, radius.length, except, hits)
            }
            _ => self.try_every_agent(space, place, radius.length, except, hits),
        }
    }

    /// Appends the neighbours of one asker after another.
    #[inline]
    pub fn query_each(&self, space: &dyn Space, askers: Askers, radius: Radius, hits: &mut Hits) {
        match self.lattice.geometry {
            Geometry::Flat(metric) | Geometry::Torus(metric) => {
                self.width.run(metric, Query { index: self, radius, askers, hits })
            }
            _ => askers.each(hits, |place, row, hits| self.query(space, place, radius, row, hits)),
        }
    }

    #[inline(always)]
    fn sift(&self, sieve: impl Sieve, mut probe: Probe, hits: &mut Hits) {
        let Some(Block { first, end, lattice: [columns, rows], crosses_seam }) =
            self.lattice.block(probe.place, probe.radius.length)
        else {
            let stencil = self.lattice.stencil(probe.place, probe.radius.length);
            let mut keys = std::mem::take(&mut hits.keys);
            self.lattice.key_ranges(&stencil, &mut keys);
            probe.period = stencil.crosses_seam.then(|| self.lattice.bounds.size());
            for keys in &keys {
                sieve.sift(&self.columns, self.run(keys.clone()), &probe, hits);
            }
            hits.keys = keys;
            return;
        };
        // A plain lattice is flat, which spares the sieve a test.
        assert!(self.columns.zs.is_empty());
        if !crosses_seam {
            for row in first[1]..end[1] {
                sieve.sift(
                    &self.columns,
                    self.run(row * columns + first[0]..row * columns + end[0]),
                    &probe,
                    hits,
                );
            }
            return;
        }
        probe.period = Some(self.lattice.bounds.size());
        for row in first[1]..end[1] {
            let base = columns * if row < rows { row } else { row - rows };
            sieve.sift(&self.columns, self.run(base + first[0]..base + end[0].min(columns)), &probe, hits);
            if end[0] > columns {
                sieve.sift(&self.columns, self.run(base..base + end[0] - columns), &probe, hits);
            }
        }
    }

    /// Fetches what three queries that are to come will read: the cells of the latest, the places of
    /// the next, and the bodies of the soonest. Each stage needs the one before it.
    pub fn look_ahead(&self, [soonest, next, latest]: [(Vec3, f64); 3], bodies: &[Body]) {
        let rows = |(place, radius): (Vec3, f64)| {
            let block = self.lattice.block(place, radius).filter(|block| !block.crosses_seam);
            block.into_iter().flat_map(|Block { first, end, lattice: [columns, _], .. }| {
                (first[1]..end[1]).map(move |row| row * columns + first[0]..row * columns + end[0])
            })
        };
        rows(latest).for_each(|keys| prefetch(self.starts.get(keys.start as usize)));
        let Columns { xs, ys, tags, .. } = &self.columns;
        for run in rows(next).map(|keys| self.run(keys)) {
            for slot in (run.start..=run.start + run.len().max(1).next_multiple_of(PADDING)).step_by(8) {
                [xs.get(slot), ys.get(slot)].into_iter().for_each(prefetch);
                prefetch(tags.get(slot));
            }
        }
        rows(soonest)
            .for_each(|keys| tags[self.run(keys)].iter().for_each(|&row| prefetch(bodies.get(row as usize))));
    }

    #[inline(always)]
    fn run(&self, keys: Range<u32>) -> Range<usize> {
        self.starts[keys.start as usize] as usize..self.starts[keys.end as usize] as usize
    }

    #[inline(never)]
    fn follow_edges(&self, graph: &Graph, place: Vec3, radius: f64, except: u32, hits: &mut Hits) {
        let _ = graph.spread(place, radius, |node, hops| {
            let key = self.lattice.key(node);
            for slot in self.run(key..key + 1) {
                if self.columns.xs[slot] == node.x && self.columns.tags[slot] != except {
                    hits.push_with(xy(hops, 0.0), self.columns.tags[slot]);
                }
            }
            ControlFlow::<()>::Continue(())
        });
    }

    #[cold]
    fn try_every_agent(&self, space: &dyn Space, place: Vec3, radius: f64, except: u32, hits: &mut Hits) {
        for (slot, &tag) in self.columns.tags.iter().enumerate() {
            let other = self.columns.place(slot);
            if tag != HOLE && tag != except && space.distance(place, other) <= radius {
                hits.push_with(space.offset(place, other), tag);
            }
        }
    }
}
