//! The trait for what all agents share: attributes, and fields over the space.

use std::cell::Cell;
use std::ops::Deref;

use super::context::{Influence, ItemKind};
use super::migration::{NO_MIGRATION, SavedState};
use crate::guest::{CallHandle, ask};
use crate::values::{Declaration, Field, Parameters, Refusal, SpaceKind, State, Vec3};

/// The agents' surroundings, such as grass or a scent. The implementing type is its private state.
#[allow(unused_variables)]
pub trait Environment: State {
    /// The settings that a scenario gives it.
    type Params: Parameters;

    /// The values that it sets and agents read. The numbers and flags join the run's metrics.
    const ATTRIBUTES: &'static [Declaration] = &[];
    /// The fields that it keeps, which agents read and write.
    const FIELDS: &'static [Field] = &[];
    /// The kinds of space that it works in. The default, none, stands for all.
    const SPACES: &'static [SpaceKind] = &[];
    /// Raise it when the serialised form of the state changes.
    const STATE_VERSION: u32 = 1;

    /// The side of its fields' cells. With 1, they are the cells of a grid or the nodes of a graph.
    fn cell_side(params: &Self::Params) -> f64 {
        1.0
    }

    /// Makes the environment, once the agents' bodies are in place and before their `new`.
    fn new(world: &mut Habitat<Self::Params>) -> Result<Self, Refusal>;

    /// Runs on every tick, after the agents' actions have been applied.
    fn step(&mut self, world: &mut Habitat<Self::Params>) {}

    /// Makes a state from one in a checkpoint that a lower [`STATE_VERSION`](Self::STATE_VERSION) saved.
    /// By default such a checkpoint is refused.
    fn migrate(params: &Self::Params, saved: SavedState) -> Result<Self, Refusal> {
        Err(Refusal::new(NO_MIGRATION))
    }
}

/// An environment's context. It dereferences to [`Influence`], and through that to
/// [`View`](crate::View). What it writes to its own fields takes effect at once.
#[doc(alias = "EnvironmentContext")]
pub struct Habitat<'w, P> {
    influence: Influence<'w>,
    params: &'w P,
    /// Of all fields and all copies.
    cells: &'w [Cell<f64>],
}

impl<'w, P> Habitat<'w, P> {
    pub(crate) fn new(handle: CallHandle<'w>, params: &'w P, cells: &'w [Cell<f64>]) -> Self {
        Self { influence: Influence::new(handle), params, cells }
    }

    /// The environment's parameters.
    pub fn params(&self) -> &'w P {
        self.params
    }

    /// All of a field's cells: row by row from the lowest corner, and then layer by layer.
    pub fn cells(&self, field: Field) -> &'w [Cell<f64>] {
        &self.cells[self.first_cell(field)..][..self.handle.scene().commons.tiling.len()]
    }

    /// How many cells a field has along each axis.
    pub fn cell_counts(&self) -> [usize; 3] {
        self.handle.scene().commons.tiling.counts
    }

    /// The middle of the cell at this index of [`cells`](Self::cells).
    pub fn cell_centre(&self, index: usize) -> Vec3 {
        self.bounds().clamp(self.handle.scene().commons.tiling.centre(index))
    }

    /// Lays a new item on a free place, at the next Apply.
    pub fn add_item(&self, kind: ItemKind, place: Vec3) {
        ask!(self.handle, add_item(kind.number, &place));
    }

    /// Sets the cell that holds a place.
    pub fn set_field(&self, field: Field, place: Vec3, value: f64) {
        self.cells(field)[self.cell_at(place)].set(value);
    }

    /// Adds to the cell that holds a place.
    pub fn add_to_field(&self, field: Field, place: Vec3, amount: f64) {
        self.cells(field)[self.cell_at(place)].update(|value| value + amount);
    }
}

impl<'w, P> Deref for Habitat<'w, P> {
    type Target = Influence<'w>;

    fn deref(&self) -> &Influence<'w> {
        &self.influence
    }
}
