use serde::{Deserialize, Serialize};
use simcore::prelude::*;

use crate::cells::Cells;
use crate::walk::OPEN_GROUND;

const COVERAGE: Attribute<f64> = Attribute::new("coverage");

#[derive(Serialize, Deserialize)]
pub struct Coverage {
    /// For each cell, whether it is free and no one has been near it.
    unseen: Vec<bool>,
    free: usize,
    seen: usize,
}

params! {
    pub struct Params {
        /// The share of the free cells that must be covered. A cell is free if its centre is.
        #[schemars(range(min = 0, max = 1))]
        share: f64 = 0.95,
        /// The side of a cell.
        #[schemars(extend("exclusiveMinimum" = 0))]
        cell: f64 = 20.0,
        /// How near a connected agent must come to a cell's centre, inclusive. Walls do not hide it.
        #[schemars(range(min = 0))]
        radius: f64 = 25.0,
    }
}

impl Objective for Coverage {
    type Params = Params;
    const METRICS: &[Declaration] = &[COVERAGE.declare()];
    const SPACES: &[SpaceKind] = OPEN_GROUND;

    fn new(world: &mut Overview<Params>) -> Result<Self, Refusal> {
        Cells::check(world, world.params().cell)?;
        let cells = Cells::new(world, world.params().cell);
        let unseen: Vec<bool> = (0..cells.count()).map(|cell| world.is_free(cells.centre(cell))).collect();
        let mut coverage = Self { free: unseen.iter().filter(|&&is_free| is_free).count(), unseen, seen: 0 };
        if coverage.free == 0 {
            return Err(Refusal::of("cell", "no cell of this size has a free centre"));
        }
        coverage.judge(world);
        Ok(coverage)
    }

    fn overlay(&self, world: &Overview<Params>, overlay: &Overlay) {
        let cells = Cells::new(world, world.params().cell);
        for cell in (0..cells.count()).filter(|&cell| self.unseen[cell as usize]) {
            overlay.heat("not yet covered", cells.area(cell), 1.0);
        }
    }

    fn judge(&mut self, world: &mut Overview<Params>) -> Option<Met> {
        let (&Params { share, cell, radius }, is_done) = (world.params(), self.seen == self.free);
        let cells = Cells::new(world, cell);
        for agent in world.agents().filter(|agent| agent.is_connected() && !is_done) {
            for cell in cells.around(agent.position, radius, world.wraps()) {
                if self.unseen[cell as usize] && world.distance(agent.position, cells.centre(cell)) <= radius
                {
                    self.unseen[cell as usize] = false;
                    self.seen += 1;
                }
            }
        }
        let covered = self.seen as f64 / self.free as f64;
        world.set(COVERAGE, covered);
        (covered >= share).then(Met::together)
    }
}
