use serde::{Deserialize, Serialize};
use simcore::prelude::*;

pub const PHEROMONE: Field = Field::new("pheromone");
const TOTAL: Attribute<f64> = Attribute::new("pheromone_total");

/// Diffusion is stable while a cell passes at most this share to each of its up to six neighbours in one pass.
const MOST_PASSED: f64 = 0.125;
const MOST_PASSES: f64 = 1000.0;
/// Less than this is nothing, so that a recorded field does not list every cell for ever.
const LEAST: f64 = 1e-6;

#[derive(Serialize, Deserialize)]
pub struct Pheromone {
    /// For each cell, a bit for each axis along which no wall parts it from the next cell.
    openings: Vec<u8>,
}

params! {
    pub struct Params {
        /// The side of a cell.
        #[schemars(extend("exclusiveMinimum" = 0))]
        cell: f64 = 1.0,
        /// The share that evaporates in a second.
        #[schemars(range(min = 0, max = 1))]
        evaporation: f64 = 0.01,
        /// The diffusion coefficient, as an area per second.
        #[schemars(range(min = 0))]
        diffusion: f64 = 0.001,
    }
}

impl Environment for Pheromone {
    type Params = Params;
    const ATTRIBUTES: &[Declaration] = &[TOTAL.declare()];
    const FIELDS: &[Field] = &[PHEROMONE];
    const SPACES: &[SpaceKind] = &[SpaceKind::Continuous, SpaceKind::Grid];

    fn cell_side(params: &Params) -> f64 {
        params.cell
    }

    fn new(world: &mut Habitat<Params>) -> Result<Self, Refusal> {
        if share_passed(world) > MOST_PASSED * MOST_PASSES {
            let problem = "it spreads over too many cells in a tick; use larger cells or shorter ticks";
            return Err(Refusal::of("diffusion", problem));
        }
        let is_open = |cell: usize, axis: usize| {
            let next = next_cell(world, cell, axis);
            next.is_some_and(|next| world.is_clear(world.cell_centre(cell), world.cell_centre(next)))
        };
        let openings_of = |cell| (0..3).map(|axis| u8::from(is_open(cell, axis)) << axis).sum();
        world.set(TOTAL, 0.0);
        Ok(Self { openings: (0..world.cells(PHEROMONE).len()).map(openings_of).collect() })
    }

    fn step(&mut self, world: &mut Habitat<Params>) {
        let share = share_passed(world);
        let passes = (share / MOST_PASSED).ceil();
        (0..passes as u32).for_each(|_| self.diffuse(world, share / passes));

        let kept = math::pow(1.0 - world.params().evaporation, world.tick_seconds());
        let mut total = 0.0;
        for cell in world.cells(PHEROMONE) {
            cell.update(|level| if (level * kept).abs() < LEAST { 0.0 } else { level * kept });
            total += cell.get();
        }
        world.set(TOTAL, total);
    }
}

impl Pheromone {
    fn diffuse(&self, world: &Habitat<Params>, share: f64) {
        let cells = world.cells(PHEROMONE);
        let before: Vec<f64> = cells.iter().map(|cell| cell.get()).collect();
        for (cell, &openings) in self.openings.iter().enumerate() {
            let axes = (0..3).filter(|axis| openings >> axis & 1 == 1);
            for next in axes.filter_map(|axis| next_cell(world, cell, axis)) {
                let flow = share * (before[cell] - before[next]);
                cells[cell].update(|level| level - flow);
                cells[next].update(|level| level + flow);
            }
        }
    }
}

/// Of the difference between two neighbouring cells, in a tick.
fn share_passed(world: &Habitat<Params>) -> f64 {
    let Params { diffusion, cell, .. } = *world.params();
    diffusion * world.tick_seconds() / (cell * cell)
}

fn next_cell(world: &Habitat<Params>, cell: usize, axis: usize) -> Option<usize> {
    let counts = world.cell_counts();
    let stride: usize = counts[..axis].iter().product();
    let along = cell / stride % counts[axis];
    if along + 1 < counts[axis] {
        Some(cell + stride)
    } else {
        (world.wraps() && along > 0).then(|| cell - along * stride)
    }
}
