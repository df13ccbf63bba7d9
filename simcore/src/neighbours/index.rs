//! Agents sorted by cell, and within a cell by id, so that the order of an answer follows from the
//! world's state alone.

use rayon::prelude::*;

use super::filter::{Columns, PADDING, Width};
use super::lattice::Lattice;
use crate::abi::Body;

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

pub(crate) struct Index {
    pub(super) purpose: Purpose,
    pub(super) width: Width,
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
    pub fn fill(&mut self, bodies: &[Body], roomy: bool, parallel: bool) {
        self.shifted = 0;
        self.find_keys(bodies, parallel);
        self.sort_rows(roomy);
        let Columns { xs, ys, zs, tags } = &mut self.columns;
        xs.resize(tags.len(), 0.0);
        ys.resize(tags.len(), 0.0);
        copy_places(Sorted { bodies, keys: &self.keys }, xs, ys, tags, parallel);
        if self.lattice.bounds.dimensions() == 3 {
            zs.clear();
            zs.extend(
                tags.iter().map(|&row| bodies.get(row as usize).map_or(f64::NAN, |body| body.position.z)),
            );
        }
    }

    /// Follows the bodies to their new rows, given for each former one.
    pub fn follow_rows(&mut self, new_rows: &[u32]) {
        self.columns
            .tags
            .iter_mut()
            .for_each(|tag| *tag = new_rows.get(*tag as usize).copied().unwrap_or(HOLE));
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

    /// A counting sort. Rows lie nearly in the order of their cells, so it keeps to the cache.
    fn sort_rows(&mut self, roomy: bool) {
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
        for (row, &key) in (0..).zip(&*keys) {
            if key != HOLE {
                let cursor = &mut starts[key as usize + 1];
                columns.tags[*cursor as usize] = row;
                *cursor += 1;
            }
        }
    }

    /// The tags, in the order of their cells.
    pub fn tags(&self) -> impl Iterator<Item = u32> {
        self.columns.tags.iter().copied().filter(|&tag| tag != HOLE)
    }
}

/// The least work that is worth handing to another thread.
const BLOCK: usize = 4096;

#[derive(Clone, Copy)]
struct Sorted<'a> {
    bodies: &'a [Body],
    /// By row.
    keys: &'a [u32],
}

impl Sorted<'_> {
    fn key(self, tag: u32) -> u32 {
        self.keys.get(tag as usize).copied().unwrap_or(HOLE)
    }

    /// How many of the tags, from the first on, are in this cell.
    fn count<'t>(self, key: u32, tags: impl Iterator<Item = &'t u32>) -> usize {
        tags.take_while(|&&tag| self.key(tag) == key).count()
    }
}

/// Puts each cell's tags into the order of their seats, and copies their places beside them.
fn copy_places(sorted: Sorted, xs: &mut [f64], ys: &mut [f64], tags: &mut [u32], parallel: bool) {
    if parallel && tags.len() > 2 * BLOCK {
        let middle =
            tags.len() / 2 + sorted.count(sorted.key(tags[tags.len() / 2]), tags[tags.len() / 2..].iter());
        if middle < tags.len() {
            let (xs, ys, tags) =
                (xs.split_at_mut(middle), ys.split_at_mut(middle), tags.split_at_mut(middle));
            rayon::join(
                || copy_places(sorted, xs.0, ys.0, tags.0, true),
                || copy_places(sorted, xs.1, ys.1, tags.1, true),
            );
            return;
        }
    }
    let (xs, ys, mut slot, mut previous) = (&mut xs[..tags.len()], &mut ys[..tags.len()], 0, (HOLE, 0));
    while let Some(&tag) = tags.get(slot) {
        let Some(body) = sorted.bodies.get(tag as usize) else {
            (xs[slot], ys[slot], slot) = (f64::NAN, f64::NAN, slot + 1);
            continue;
        };
        let key = sorted.keys[tag as usize];
        if (key == previous.0) & (body.seat < previous.1) {
            let cell = slot - sorted.count(key, tags[..slot].iter().rev())
                ..slot + sorted.count(key, tags[slot..].iter());
            (slot, previous) = (cell.start, (HOLE, 0));
            tags[cell].sort_unstable_by_key(|&tag| sorted.bodies[tag as usize].seat);
        } else {
            (xs[slot], ys[slot], slot, previous) =
                (body.position.x, body.position.y, slot + 1, (key, body.seat));
        }
    }
}
