//! A group of agents, as it is described before the world exists.

use crate::agent::Agent;
use crate::geometry::{Bounds, Point, Vec3};
use crate::input::InputError;
use crate::plugin::Instance;
use crate::random::Random;
use crate::space::Space;

const DEFAULT_SENSING: f64 = 50.0;

/// Agents that share their algorithms and settings. Those of `drone` are `drone-0`, `drone-1`, ...
#[derive(Debug)]
pub struct Group {
    pub(super) name: String,
    pub(super) count: usize,
    pub(super) roles: Vec<Instance>,
    start: Start,
    sensing: Option<f64>,
    pub(super) max_speed: f64,
}

/// Where a group's agents begin.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Start {
    /// Uniformly over the free ground.
    #[default]
    Random,
    /// All in one place.
    At(Vec3),
    /// Uniformly over the free ground in a box. In three dimensions a flat box means every height.
    Region(Bounds),
    /// One place for each agent.
    Positions(Vec<Vec3>),
}

impl Group {
    /// A group of this many agents, with no algorithm yet.
    pub fn new(name: impl Into<String>, count: usize) -> Self {
        Self {
            name: name.into(),
            count,
            roles: Vec::new(),
            start: Start::Random,
            sensing: None,
            max_speed: f64::INFINITY,
        }
    }

    /// Adds an algorithm from a Rust type. Several share one body, and run in the order added.
    pub fn role<A: Agent>(self, params: A::Params) -> Self {
        self.role_of(Instance::agent::<A>(params))
    }

    /// Adds an algorithm from a [`Registry`](crate::Registry).
    pub fn role_of(mut self, algorithm: Instance) -> Self {
        self.roles.push(algorithm);
        self
    }

    /// Sets where the agents begin.
    pub fn start(self, start: Start) -> Self {
        Self { start, ..self }
    }

    /// Sets how far they sense. The default is 50.
    pub fn sensing(self, radius: f64) -> Self {
        Self { sensing: Some(radius), ..self }
    }

    /// Limits how far they move in a second.
    pub fn max_speed(self, max_speed: f64) -> Self {
        Self { max_speed, ..self }
    }

    pub(crate) fn sensing_in(&self, _: &dyn Space) -> f64 {
        self.sensing.unwrap_or(DEFAULT_SENSING)
    }

    pub(super) fn check(&self, space: &dyn Space) -> Result<(), InputError> {
        for (key, value) in [("sensing", self.sensing_in(space)), ("max_speed", self.max_speed)] {
            if value.is_nan() || value < 0.0 {
                return Err(InputError::at(key, format!("expected a number of at least 0, found `{value}`")));
            }
        }
        match &self.start {
            _ if self.name.is_empty() || self.name.contains(char::is_control) => {
                Err(InputError::new("a group's name must not be empty or hold control characters"))
            }
            _ if self.roles.is_empty() => {
                Err(InputError::at("algorithm", "a group needs at least one algorithm"))
            }
            Start::Positions(places) if places.len() != self.count => Err(InputError::at(
                "count",
                format!("the count is {}, but `start` lists {} places", self.count, places.len()),
            )),
            _ => Ok(()),
        }
    }

    /// Where the agent with this number begins. `random` is the group's stream for starts.
    pub(super) fn place(
        &self,
        number: usize,
        space: &dyn Space,
        random: &Random,
    ) -> Result<Vec3, InputError> {
        let (bounds, random) = (space.bounds(), random.numbered(number as u64));
        match &self.start {
            Start::Random => space
                .random_free(&random, bounds)
                .ok_or_else(|| InputError::at("start", "the space has no free ground to start on")),
            Start::At(place) => standing_at(*place, space).map_err(|error| error.under_path("start.at")),
            Start::Positions(places) => standing_at(places[number], space)
                .map_err(|error| error.under(number).under_path("start.positions")),
            Start::Region(region) => {
                let (mut low, mut high) = (region.min(), region.max());
                if low.z == high.z && low.z == 0.0 {
                    (low.z, high.z) = (bounds.min().z, bounds.max().z);
                }
                let at_region = |error: InputError| error.under_path("start.region");
                [low, high].into_iter().try_for_each(|corner| inside(corner, bounds)).map_err(at_region)?;
                let place = space.random_free(&random, Bounds::new(low, high));
                place.ok_or_else(|| at_region(InputError::new("the start region has no free ground")))
            }
        }
        // On a torus, a place on the upper seam becomes the same place on the lower one.
        .map(|place| space.travel(place, place).place())
    }
}

fn inside(place: Vec3, bounds: Bounds) -> Result<(), InputError> {
    if bounds.contains(place) {
        return Ok(());
    }
    let [place, min, max] = [place, bounds.min(), bounds.max()].map(Point);
    Err(InputError::new(format!("the start {place} is outside the space, which spans {min} to {max}")))
}

fn standing_at(place: Vec3, space: &dyn Space) -> Result<Vec3, InputError> {
    inside(place, space.bounds())?;
    if space.is_free(place) {
        Ok(place)
    } else {
        Err(InputError::new(format!("the start {} is inside a wall", Point(place))))
    }
}
