use serde::{Deserialize, Serialize};
use simcore::prelude::*;

use crate::walk::{Gait, Halt, OPEN_GROUND, draw_way, free_or_anywhere, random_offset, within_edges};

/// The zones of alpha, beta and delta, as shares of the space: x0, y0, x1, y1.
const ZONES: [[f64; 4]; 3] = [[0.0, 0.0, 0.5, 0.5], [0.5, 0.0, 1.0, 0.5], [0.0, 0.5, 1.0, 1.0]];

#[derive(Serialize, Deserialize)]
pub struct Wolf {
    /// Its place in `ZONES`; an omega has none.
    rank: Option<usize>,
    target: Vec3,
    /// Where it last heard each leader.
    leaders: [Option<Vec3>; 3],
    objective: Option<Vec3>,
    /// The `a` of the grey wolf optimiser.
    exploration: f64,
}

#[derive(Serialize, Deserialize)]
pub struct Howl {
    pack: GroupId,
    rank: Option<usize>,
    position: Vec3,
    objective: Option<Vec3>,
}

impl Message for Howl {
    const NAME: &str = "dunlin.howl";
}

params! {
    pub struct Params {
        /// Leaders that are nearer than this shift their targets away from each other.
        #[schemars(extend("exclusiveMinimum" = 0))]
        leader_gap: f64 = 150.0,
        /// The shift of a target in a tick, for two leaders in one place.
        leader_shift: f64 = 2.0,
        /// An omega walks to within this of the nearest leader, on each axis.
        #[schemars(range(min = 0))]
        spread: f64 = 60.0,
        /// How widely it circles when the hunt begins: the optimiser's `a`.
        #[schemars(range(min = 0))]
        exploration: f64 = 2.0,
        /// By how much `exploration` falls on each tick of the hunt.
        #[schemars(range(min = 0))]
        decay: f64 = 0.005,
        #[serde(flatten)]
        gait: Gait = Gait::default(),
    }
}

impl Agent for Wolf {
    type Params = Params;
    type Message = Howl;
    const SPACES: &[SpaceKind] = OPEN_GROUND;

    fn new(ctx: &mut Context<Self>) -> Self {
        let rank = Some(ctx.number() as usize).filter(|&rank| rank < ZONES.len());
        let centre = rank.map(|rank| zone(ctx, rank)).map(|zone| zone.min().midpoint(zone.max()));
        let target = centre.unwrap_or_else(|| ctx.random_free_place());
        Self { rank, target, leaders: [None; 3], objective: None, exploration: ctx.params().exploration }
    }

    fn step(&mut self, ctx: &mut Context<Self>) {
        match self.objective {
            Some(objective) => self.hunt(ctx, objective),
            None => self.search(ctx),
        }
        ctx.broadcast(&Howl {
            pack: ctx.group(),
            rank: self.rank,
            position: ctx.position(),
            objective: self.objective,
        });
    }

    fn overlay(&self, ctx: &Context<Self>, overlay: &Overlay) {
        self.leaders.iter().flatten().for_each(|&place| overlay.point("leader, as last heard", place));
        draw_way(ctx, self.objective.unwrap_or(self.target), overlay);
    }

    fn on_objective(&mut self, _: &mut Context<Self>, news: News) {
        self.objective = news.position;
    }

    fn on_message(&mut self, ctx: &mut Context<Self>, howl: Received<Howl>) {
        self.objective = self.objective.or(howl.objective);
        if let Some(rank) = howl.rank.filter(|_| howl.pack == ctx.group()) {
            self.leaders[rank] = Some(howl.position);
        }
    }
}

impl Wolf {
    fn search(&mut self, ctx: &Context<Self>) {
        let (p, here, leaders) = (ctx.params(), ctx.position(), self.leaders.iter().flatten());
        if self.rank.is_some() {
            let shift = |away: Vec3| {
                away.normalize_or_zero() * p.leader_shift * (1.0 - away.length() / p.leader_gap).max(0.0)
            };
            let shifts: Vec3 = leaders.clone().map(|&leader| shift(ctx.offset(leader, here))).sum();
            self.target = within_edges(ctx, self.target + shifts);
        }
        p.gait.walk(ctx, &mut self.target, |halt| {
            let nearest =
                || leaders.min_by(|&&a, &&b| ctx.distance(here, a).total_cmp(&ctx.distance(here, b)));
            let chosen = match (halt, self.rank) {
                (Halt::Blocked, _) => None,
                (Halt::Arrived, Some(rank)) => Some(ctx.rng().place_in(zone(ctx, rank))),
                (Halt::Arrived, None) => nearest().map(|&leader| {
                    free_or_anywhere(ctx, within_edges(ctx, leader + random_offset(ctx, p.spread)))
                }),
            };
            chosen.unwrap_or_else(|| ctx.random_free_place())
        });
    }

    fn hunt(&mut self, ctx: &Context<Self>, objective: Vec3) {
        let (a, here) = (self.exploration, ctx.position());
        let uniform = || Vec3::from_array([(); 3].map(|()| ctx.rng().uniform()));
        let encircle =
            |leader: Vec3| leader - (2.0 * a * uniform() - a) * (2.0 * uniform() * leader - here).abs();
        let sum: Vec3 = self.leaders.iter().map(|leader| encircle(leader.unwrap_or(objective))).sum();
        ctx.move_to(within_edges(ctx, sum / 3.0));
        self.exploration = (a - ctx.params().decay).max(0.0);
    }
}

fn zone(world: &View, rank: usize) -> Bounds {
    let ([x0, y0, x1, y1], bounds) = (ZONES[rank], world.bounds());
    Bounds::new(
        bounds.min() + bounds.size() * xy(x0, y0),
        bounds.min() + bounds.size() * Vec3::new(x1, y1, 1.0),
    )
}
