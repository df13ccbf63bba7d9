use serde::{Deserialize, Serialize};
use simcore::prelude::*;

use crate::walk::{OPEN_GROUND, within_edges};

#[derive(Serialize, Deserialize)]
pub struct Particle {
    /// Distance per tick.
    velocity: Vec3,
    /// Where it was farthest from its nearest neighbour, and how far that was.
    best: (Vec3, f64),
    objective: Option<Vec3>,
}

#[derive(Serialize, Deserialize)]
pub struct Sighting(Vec3);

impl Message for Sighting {
    const NAME: &str = "dunlin.sighting";
}

params! {
    pub struct Params {
        /// The farthest that it moves in a tick.
        #[schemars(range(min = 0))]
        max_step: f64 = 8.0,
        /// The share of its velocity that it keeps from tick to tick.
        inertia: f64 = 0.6,
        /// The longest random push on a tick, while it searches.
        wander: f64 = 4.0,
        /// A neighbour pushes it away by this, divided by their distance.
        repulsion: f64 = 3.0,
        /// Neighbours farther than this do not push. Nor do any that it does not sense.
        #[schemars(range(min = 0))]
        repulsion_radius: f64 = 80.0,
        /// Neighbours nearer than this do not push.
        #[schemars(range(min = 0))]
        dead_zone: f64 = 0.1,
        /// The strongest pull toward its personal best, once the objective is known.
        cognitive: f64 = 1.5,
        /// The strongest pull toward the objective, once that is known.
        social: f64 = 1.5,
        /// The share of its velocity with which it turns back from an obstacle.
        bounce: f64 = 0.5,
    }
}

impl Agent for Particle {
    type Params = Params;
    type Message = Sighting;
    const SPACES: &[SpaceKind] = OPEN_GROUND;

    fn new(ctx: &mut Context<Self>) -> Self {
        let velocity = ctx.random_direction() * ctx.params().max_step * ctx.rng().uniform();
        Self { velocity, best: (ctx.position(), 0.0), objective: None }
    }

    fn step(&mut self, ctx: &mut Context<Self>) {
        let (p, here, uniform) = (ctx.params(), ctx.position(), || ctx.rng().uniform());
        let push = if let Some(objective) = self.objective {
            ctx.broadcast(&Sighting(objective));
            let toward = |place| ctx.offset(here, place).normalize_or_zero();
            toward(self.best.0) * p.cognitive * uniform() + toward(objective) * p.social * uniform()
        } else {
            let (mut push, mut nearest) = (ctx.random_direction() * p.wander * uniform(), f64::INFINITY);
            for (offset, distance) in ctx.neighbours().map(|other| (other.offset, other.offset.length())) {
                nearest = nearest.min(distance);
                if p.dead_zone < distance && distance < p.repulsion_radius {
                    push -= offset / distance * (p.repulsion / distance);
                }
            }
            if nearest >= self.best.1 {
                self.best = (here, nearest);
            }
            push
        };
        self.velocity = (self.velocity * p.inertia + push).clamp_length_max(p.max_step);
        let next = within_edges(ctx, here + self.velocity);
        if ctx.is_clear(here, next) { ctx.move_to(next) } else { self.velocity *= -p.bounce }
    }

    fn overlay(&self, _: &Context<Self>, overlay: &Overlay) {
        overlay.point("personal best", self.best.0);
        self.objective.into_iter().for_each(|place| overlay.point("known objective", place));
    }

    fn on_objective(&mut self, _: &mut Context<Self>, news: News) {
        self.objective = news.position;
    }

    fn on_message(&mut self, _: &mut Context<Self>, heard: Received<Sighting>) {
        self.objective.get_or_insert(heard.0);
    }
}
