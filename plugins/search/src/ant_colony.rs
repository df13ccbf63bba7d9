use itertools::Itertools;
use serde::{Deserialize, Serialize};
use simcore::prelude::*;

use crate::cells::Cells;
use crate::walk::{Gait, OPEN_GROUND, draw_way};

#[derive(Serialize, Deserialize)]
pub struct Ant {
    target: Vec3,
    pheromone: Pheromone,
}

/// The cells that hold any, ascending, each with its level.
#[derive(Serialize, Deserialize)]
pub struct Pheromone {
    cell_side: f64,
    levels: Vec<(u32, f64)>,
}

impl Message for Pheromone {
    const NAME: &str = "dunlin.pheromone";
}

params! {
    pub struct Params {
        /// The share of every level that is lost on each tick.
        #[schemars(range(min = 0, max = 1))]
        evaporation: f64 = 0.02,
        /// What its own cell gains on each tick.
        #[schemars(range(min = 0, max = 1e100))]
        deposit: f64 = 1.0,
        /// The side of a cell.
        #[schemars(extend("exclusiveMinimum" = 0))]
        cell: f64 = 20.0,
        #[serde(flatten)]
        gait: Gait = Gait::default(),
    }
}

impl Agent for Ant {
    type Params = Params;
    type Message = Pheromone;
    const SPACES: &[SpaceKind] = OPEN_GROUND;

    fn check(world: &Overview<Params>) -> Result<(), Refusal> {
        Cells::check(world, world.params().cell)
    }

    fn new(ctx: &mut Context<Self>) -> Self {
        let pheromone = Pheromone { cell_side: ctx.params().cell, levels: Vec::new() };
        Self { target: pheromone.draw_target(ctx), pheromone }
    }

    fn step(&mut self, ctx: &mut Context<Self>) {
        let params = ctx.params();
        self.pheromone.evaporate(params.evaporation);
        self.pheromone.deposit(Cells::new(ctx, params.cell).at(ctx.position()), params.deposit);
        params.gait.walk(ctx, &mut self.target, |_| self.pheromone.draw_target(ctx));
        ctx.broadcast(&self.pheromone);
    }

    fn overlay(&self, ctx: &Context<Self>, overlay: &Overlay) {
        for &(cell, level) in &self.pheromone.levels {
            overlay.heat("pheromone", Cells::new(ctx, ctx.params().cell).area(cell), level);
        }
        draw_way(ctx, self.target, overlay);
    }

    fn on_message(&mut self, _: &mut Context<Self>, heard: Received<Pheromone>) {
        // Another colony's cell numbers mean other places.
        if heard.cell_side == self.pheromone.cell_side {
            let both =
                self.pheromone.levels.iter().merge_join_by(&heard.levels, |own, other| own.0.cmp(&other.0));
            self.pheromone.levels = both
                .map(|pair| *pair.reduce(|own, other| if other.1 > own.1 { other } else { own }))
                .collect();
        }
    }
}

impl Pheromone {
    fn find(&self, cell: u32) -> Result<usize, usize> {
        self.levels.binary_search_by_key(&cell, |&(cell, _)| cell)
    }

    /// A level too small to change a weight counts as none.
    fn evaporate(&mut self, share: f64) {
        self.levels.retain_mut(|(_, level)| {
            *level *= 1.0 - share;
            1.0 + *level > 1.0
        });
    }

    fn deposit(&mut self, cell: u32, amount: f64) {
        match self.find(cell) {
            Ok(index) => self.levels[index].1 += amount,
            Err(index) => self.levels.insert(index, (cell, amount)),
        }
    }

    /// A random point of a cell that is drawn with weight 1 / (1 + level).
    fn draw_target(&self, world: &View) -> Vec3 {
        let (cells, rng) = (Cells::new(world, self.cell_side), world.rng());
        let level = |cell| self.find(cell).map_or(0.0, |index| self.levels[index].1);
        let weight = |cell| if world.is_free(cells.centre(cell)) { 1.0 / (1.0 + level(cell)) } else { 0.0 };
        // Rejection needs no pass over the cells, until it has cost as much as one.
        let mut proposals = (0..cells.count()).map(|_| rng.below(cells.count() as usize) as u32);
        let drawn = proposals
            .find(|&cell| rng.chance(weight(cell)))
            .or_else(|| rng.choose_weighted(0..cells.count(), |&cell| weight(cell)));
        drawn.map_or_else(|| world.random_free_place(), |cell| rng.place_in(cells.area(cell)))
    }
}
