//! Agents sorted by cell, and within a cell by id, so that the order of an answer follows from the
//! world's state alone.

use std::ops::{ControlFlow, Range};

use rayon::prelude::*;

use super::filter::{Columns, Hits, PADDING, Probe, Radius, Width, filter};
use super::lattice::Lattice;
use crate::abi::Body;
use crate::geometry::{Vec3, xy};
use crate::space::{Geometry, Graph, Space};

/// The tag of an empty slot, and the key of a body that is left out.
pub(super) const HOLE: u32 = u32::MAX;

/// Which agents an index holds. It tags each with its row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Purpose {
    /// The connected living.
    Sensing,
    /// All the living.
    Radio,
}

impl Purpose {
    #[inline]
    pub(super) fn holds(self, body: &Body) -> bool {
        if self == Self::Sensing { body.is_sensed() } else { body.is_alive() }
    }
}

/// Bodies by row, with the row of each seat.
#[derive(Clone, Copy)]
pub(crate) struct Seating<'a> {
    pub bodies: &'a [Body],
    pub rows: &'a [u32],
}

pub(crate) struct Index {
    pub(super) purpose: Purpose,
    width: Width,
    pub(super) lattice: Lattice,
    /// Where each key's slots start, and then where the last one's end.
    pub(super) starts: Vec<u32>,
    pub(super) columns: Columns,
    /// Scratch space: the key of each row.
    keys: Vec<u32>,
    /// How many slots single moves have shifted since the last fill.
    pub(super) shifted: usize,
}

impl Index {
    pub fn new(purpose: Purpose, width: Width, lattice: Lattice) -> Self {
        let (starts, columns, keys) = Default::default();
        Self { purpose, width, lattice, starts, columns, keys, shifted: 0 }
    }

    /// Sorts all bodies afresh. With `roomy`, it leaves holes for single moves to use.
    pub fn fill(&mut self, seating: Seating, roomy: bool, parallel: bool) {
        self.shifted = 0;
        self.find_keys(seating.bodies, parallel);
        self.sort_rows(seating.rows, roomy);
        self.copy_places(seating.bodies, parallel);
    }

    fn find_keys(&mut self, bodies: &[Body], parallel: bool) {
        let (lattice, purpose) = (self.lattice, self.purpose);
        let key = |body: &Body| if purpose.holds(body) { lattice.key(body.position) } else { HOLE };
        if parallel {
            bodies.par_iter().with_min_len(BLOCK).map(key).collect_into_vec(&mut self.keys);
        } else {
            self.keys.clear();
            self.keys.extend(bodies.iter().map(key));
        }
    }

    /// A counting sort of the rows, taken in the order of their seats.
    fn sort_rows(&mut self, rows: &[u32], roomy: bool) {
        let Self { starts, keys, columns, .. } = self;
        starts.clear();
        starts.resize(self.lattice.keys() + 1, 0);
        keys.iter().filter(|&&key| key != HOLE).for_each(|&key| starts[key as usize + 1] += 1);
        // Each key's cursor is kept one place up, where it ends as the start of the next key.
        let mut held = 0;
        let room = |held: u32, key: usize| if roomy { held / 4 + key as u32 / 8 } else { 0 };
        for (key, cursor) in starts[1..].iter_mut().enumerate() {
            let count = *cursor;
            *cursor = held + room(held + count, key + 1);
            held += count;
        }
        columns.tags.clear();
        columns.tags.resize((held + room(held, starts.len() - 1)) as usize + PADDING, HOLE);
        for &row in rows {
            let key = keys[row as usize];
            if key != HOLE {
                let cursor = &mut starts[key as usize + 1];
                columns.tags[*cursor as usize] = row;
                *cursor += 1;
            }
        }
    }

    fn copy_places(&mut self, bodies: &[Body], parallel: bool) {
        let Columns { xs, ys, zs, tags } = &mut self.columns;
        let place = |row: u32| bodies.get(row as usize).map_or(Vec3::NAN, |body| body.position);
        if self.lattice.bounds.dimensions() == 3 {
            zs.clear();
            zs.extend(tags.iter().map(|&row| place(row).z));
        }
        xs.resize(tags.len(), 0.0);
        ys.resize(tags.len(), 0.0);

        let copy = |((xs, ys), tags): ((&mut [f64], &mut [f64]), &mut [u32])| {
            for ((x, y), tag) in xs.iter_mut().zip(ys).zip(tags) {
                Vec3 { x: *x, y: *y, .. } = place(*tag);
            }
        };
        if parallel {
            xs.par_chunks_mut(BLOCK)
                .zip(ys.par_chunks_mut(BLOCK))
                .zip(tags.par_chunks_mut(BLOCK))
                .for_each(copy);
        } else {
            copy(((xs, ys), tags));
        }
    }

    /// The tags, in the order of their cells.
    pub fn tags(&self) -> impl Iterator<Item = u32> {
        self.columns.tags.iter().copied().filter(|&tag| tag != HOLE)
    }

    /// Appends the agents within the radius of a place, but for the one tagged `except`.
    #[inline]
    pub fn query(&self, space: &dyn Space, place: Vec3, radius: Radius, except: u32, hits: &mut Hits) {
        let (Geometry::Flat(metric) | Geometry::Torus(metric)) = self.lattice.geometry else {
            return match space.downcast() {
                Some(graph) => self.follow_edges(graph, place, radius.length, except, hits),
                None => self.try_every_agent(space, place, radius.length, except, hits),
            };
        };
        let probe = Probe { place, radius, metric, period: None, except };
        match self.lattice.block(place, radius.length) {
            Some(keys) => filter(self.width, &self.columns, keys.map(|keys| self.run(keys)), &probe, hits),
            None => self.query_scattered(probe, hits),
        }
    }

    #[inline]
    fn run(&self, keys: Range<u32>) -> Range<usize> {
        self.starts[keys.start as usize] as usize..self.starts[keys.end as usize] as usize
    }

    #[inline(never)]
    fn query_scattered(&self, mut probe: Probe, hits: &mut Hits) {
        let stencil = self.lattice.stencil(probe.place, probe.radius.length);
        let mut keys = std::mem::take(&mut hits.keys);
        self.lattice.key_ranges(&stencil, &mut keys);
        probe.period = stencil.crosses_seam.then(|| self.lattice.bounds.size());
        filter(self.width, &self.columns, keys.iter().map(|keys| self.run(keys.clone())), &probe, hits);
        hits.keys = keys;
    }

    #[inline(never)]
    fn follow_edges(&self, graph: &Graph, place: Vec3, radius: f64, except: u32, hits: &mut Hits) {
        let _ = graph.spread(place, radius, |node, hops| {
            let key = self.lattice.key(node);
            for slot in self.run(key..key + 1) {
                if self.columns.xs[slot] == node.x && self.columns.tags[slot] != except {
                    hits.push(xy(hops, 0.0), self.columns.tags[slot]);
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
                hits.push(space.offset(place, other), tag);
            }
        }
    }
}

/// The least work that is worth handing to another thread.
const BLOCK: usize = 4096;
