use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use simcore::prelude::*;

#[derive(Serialize, Deserialize)]
pub struct Waypoints {
    /// The point that it is heading for.
    next: usize,
}

#[derive(Deserialize, JsonSchema)]
pub struct Params {
    /// The places to visit, in order. It heads straight for each, so a wall between two holds it up.
    #[schemars(length(min = 1))]
    points: Vec<Point>,
    /// Distance per second.
    #[schemars(range(min = 0), extend("default" = 1))]
    speed: f64,
    /// Whether it starts over after the last point.
    #[serde(default)]
    repeat: bool,
}

impl Agent for Waypoints {
    type Params = Params;
    type Message = ();
    const SPACES: &[SpaceKind] = &[SpaceKind::Continuous, SpaceKind::Grid];

    fn check(world: &Overview<Params>) -> Result<(), Refusal> {
        match world.params().points.iter().enumerate().find(|(_, point)| !world.is_free(point.0)) {
            Some((index, point)) => Err(Refusal::of(
                format!("points.{index}"),
                format!("{point} is inside a wall or outside the space"),
            )),
            None => Ok(()),
        }
    }

    fn new(_: &mut Context<Self>) -> Self {
        Self { next: 0 }
    }

    fn step(&mut self, ctx: &mut Context<Self>) {
        let (Params { points, speed, repeat }, here) = (ctx.params(), ctx.position());
        // A grid's agents stand on the cell that is nearest to a point.
        let slack = if ctx.space_kind() == SpaceKind::Grid { 0.5 } else { 1e-9 };
        if points.get(self.next).is_some_and(|point| ctx.offset(here, point.0).abs().max_element() <= slack) {
            self.next = if *repeat { (self.next + 1) % points.len() } else { self.next + 1 };
        }
        if let Some(&Point(point)) = points.get(self.next) {
            ctx.move_toward(point, *speed);
        }
    }
}
