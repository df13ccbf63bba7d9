use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use simcore::prelude::*;

use crate::walk::{Gait, OPEN_GROUND};

#[derive(Serialize, Deserialize)]
pub struct FindTarget {
    position: Vec3,
    heading_for: Vec3,
    found: bool,
}

params! {
    pub struct Params {
        /// Where the target starts. The default is a random free place.
        at: Option<Point> = None,
        /// How near an agent must come, inclusive. Walls do not hide the target.
        #[schemars(range(min = 0))]
        radius: f64 = 25.0,
        /// How far the target walks in a tick, toward random free places, until it is found.
        #[schemars(range(min = 0))]
        step: f64 = 0.0,
        /// Within this distance of the place that it walks to, the target picks the next.
        #[schemars(range(min = 0))]
        arrival: f64 = Gait::default().arrival,
        /// Who is told: `all` connected agents, or the `finder`, so that the news must travel by radio.
        announce: Announce = Announce::All,
    }
}

#[derive(PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Announce {
    All,
    Finder,
}

impl Objective for FindTarget {
    type Params = Params;

    fn new(world: &mut Overview<Params>) -> Result<Self, Refusal> {
        if world.params().step > 0.0 && !OPEN_GROUND.contains(&world.space_kind()) {
            return Err(Refusal::of("step", "on a graph, the target cannot walk"));
        }
        let position = match world.params().at {
            Some(at) if !world.bounds().contains(at.0) => {
                return Err(Refusal::of("at", format!("{at} is outside the space")));
            }
            Some(at) if world.params().step > 0.0 && !world.is_free(at.0) => {
                return Err(Refusal::of(
                    "at",
                    format!("{at} is inside a wall, where the target cannot walk"),
                ));
            }
            Some(Point(at)) => at,
            None => world.random_free_place(),
        };
        Ok(Self { position, heading_for: world.random_free_place(), found: false })
    }

    fn step(&mut self, world: &mut Overview<Params>) {
        let Params { step, arrival, .. } = *world.params();
        if step > 0.0 && !self.found {
            match (Gait { step, arrival }).stride(world, self.position, self.heading_for) {
                Ok(next) => self.position = world.wrapped(next),
                Err(_) => self.heading_for = world.random_free_place(),
            }
        }
    }

    fn judge(&mut self, world: &mut Overview<Params>) -> Option<Met> {
        if self.found {
            return None;
        }
        let in_reach = world.near(self.position, world.params().radius).into_iter();
        let by_distance = in_reach.map(|agent| (world.distance(self.position, agent.position), agent.id));
        let (_, finder) = by_distance.min_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)))?;
        self.found = true;
        Some(if world.params().announce == Announce::Finder {
            Met::by(finder).tell_only([finder])
        } else {
            Met::by(finder)
        })
    }

    fn overlay(&self, world: &Overview<Params>, overlay: &Overlay) {
        overlay.circle("found within", self.position, world.params().radius);
    }

    fn position(&self) -> Option<Vec3> {
        Some(self.position)
    }
}
