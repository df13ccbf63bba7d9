use serde::{Deserialize, Serialize};
use simcore::prelude::*;

#[derive(Serialize, Deserialize)]
pub struct Particle;

params! {
    pub struct Params {
        /// The width of the range from which it draws a turn on each tick, in radians.
        #[schemars(range(min = 0))]
        noise: f64 = 1.0,
        /// Distance per second.
        #[schemars(range(min = 0))]
        speed: f64 = 0.03,
    }
}

impl Agent for Particle {
    type Params = Params;
    type Message = ();
    const SPACES: &[SpaceKind] = &[SpaceKind::Continuous];

    fn new(ctx: &mut Context<Self>) -> Self {
        ctx.set_velocity(ctx.random_direction() * ctx.params().speed);
        Particle
    }

    fn step(&mut self, ctx: &mut Context<Self>) {
        let (Params { noise, speed }, own) = (ctx.params(), ctx.velocity().normalize_or_zero());
        let others: Vec3 = ctx.neighbours().map(|other| other.velocity.normalize_or_zero()).sum();
        let heading = (own + others).normalize_or(own);
        let axis = if ctx.bounds().dimensions() == 2 { Vec3::Z } else { ctx.random_direction() };
        let (sin, cos) = math::sincos(ctx.rng().between(-0.5, 0.5) * noise);
        ctx.set_velocity((heading * cos + axis.cross(heading).normalize_or_zero() * sin) * speed);
    }
}
