//! One tick of an agent's way along its route.

mod along_cells;
mod along_corners;
mod steering;

pub(crate) use steering::Steering;

use super::state::{Route, WorldState};
use crate::abi::{Body, Row};
use crate::navigation::{NavigationError, Paths};
use crate::values::{Progress, SpaceKind, Vec3};

/// No edge of a graph is longer.
const LONGEST_STRIDE: f64 = 1e16;

pub(crate) struct Step {
    pub progress: Progress,
    /// The place to ask for, in the agent's own mind.
    pub next: Vec3,
}

/// An agent that is about to move. It goes by where it believes that it is.
pub(crate) struct Navigator<'s> {
    state: &'s WorldState,
    row: Row,
    body: &'s Body,
    paths: Paths<'s>,
    place: Vec3,
    radius: f64,
    speed: f64,
    tick: u64,
}

impl<'s> Navigator<'s> {
    pub fn new(state: &'s WorldState, row: Row, speed: f64) -> Self {
        let population = state.population();
        let body = &population.bodies[row];
        let radius = population.radius(body.group);
        // No way is longer than this, and squares of it are finite.
        let top_speed = 4.0 * state.space_info().bounds.size().element_sum() / state.tick_seconds();
        let limit = match state.space().as_graph() {
            // Both limits count hops there, and the speed counts lengths.
            Some(graph) if graph.has_lengths() => LONGEST_STRIDE / state.tick_seconds(),
            _ => top_speed.min(population.facts[body.group.index()].max_speed),
        };
        Self {
            state,
            row,
            body,
            paths: state.paths(radius),
            place: state.canonical(state.believed_position(body)),
            radius,
            speed: speed.min(limit),
            tick: state.clock().tick(),
        }
    }

    /// The route as it then stands, and the move.
    pub fn toward(&self, goal: Vec3, steering: &mut Steering) -> Result<(Route, Step), NavigationError> {
        let former = self.state.route_of(self.body);
        let mut route = match former {
            Some(route)
                if route.goal == goal && (!route.corners.is_empty() || route.last_place == self.place) =>
            {
                route.clone()
            }
            _ => self.plan(goal, former)?,
        };
        let step = if route.corners.is_empty() {
            None
        } else if self.state.space_info().kind == SpaceKind::Continuous {
            Some(self.along_corners(&mut route, steering)?)
        } else {
            self.along_cells(&mut route)?
        };
        route.followed = self.tick;
        route.last_place = self.place;
        let rest = Step { progress: Progress::NoWay, next: self.state.believed_position(self.body) };
        Ok((route, step.unwrap_or(rest)))
    }

    /// It takes over from a former route what does not depend on the way.
    fn plan(&self, goal: Vec3, former: Option<&Route>) -> Result<Route, NavigationError> {
        // Noise can put an agent inside a wall, in its own mind.
        let is_astray = self.state.is_misled(self.body) && !self.state.is_free(self.place);
        let from = if is_astray { self.paths.way_out_from(self.place) } else { None };
        let corners = self.paths.corners(from.unwrap_or(self.place), goal)?;
        Ok(Route {
            goal,
            corners: corners.unwrap_or_default().into(),
            next: 0,
            planned: self.tick,
            followed: self.tick,
            last_place: self.place,
            credit: former.map_or(0.0, |route| route.credit),
            held: former.map_or(0, |route| route.held),
            detour: former.and_then(|route| route.detour),
        })
    }

    fn offset_to(&self, place: Vec3) -> Vec3 {
        if self.state.space_info().is_euclidean {
            place - self.place
        } else {
            self.state.space().offset(self.place, place)
        }
    }
}
