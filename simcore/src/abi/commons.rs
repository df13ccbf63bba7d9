//! The environment as every component may read it.

use super::slice::{FieldCells, Slice, Span};
use crate::values::Vec3;

/// There is one copy of the values and cells, or one for each unsynchronised partition.
#[derive(Clone, Copy)]
#[repr(C)]
pub(crate) struct Commons<'a> {
    /// The keys of its attributes, in [`Scene::keys`](super::Scene::keys).
    pub keys: Span,
    /// For each copy, one value for each of `keys`.
    pub values: Slice<'a, f64>,
    pub field_keys: Slice<'a, u64>,
    pub tiling: &'a Tiling,
    /// For each copy, for each field, its cells. Only the environment may write them.
    pub cells: FieldCells<'a>,
}

/// How fields divide the space into cells.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub(crate) struct Tiling {
    /// The lowest corner of the first cell.
    pub origin: Vec3,
    pub side: f64,
    pub counts: [usize; 3],
}

impl Tiling {
    #[inline]
    pub fn len(&self) -> usize {
        self.counts.iter().product()
    }

    /// The cell that holds a place, or the nearest to one outside.
    #[inline]
    pub fn index(&self, place: Vec3) -> usize {
        let local = (place.truncate() - self.origin.truncate()) / self.side;
        let cell = |local: f64, axis: usize| (local as u32 as usize).min(self.counts[axis] - 1);
        let layer = if self.counts[2] > 1 { cell((place.z - self.origin.z) / self.side, 2) } else { 0 };
        (layer * self.counts[1] + cell(local.y, 1)) * self.counts[0] + cell(local.x, 0)
    }

    pub fn centre(&self, index: usize) -> Vec3 {
        let [columns, rows, _] = self.counts;
        let steps = [index % columns, index / columns % rows, index / columns / rows];
        self.origin + (Vec3::from_array(steps.map(|step| step as f64)) + 0.5) * self.side
    }
}
