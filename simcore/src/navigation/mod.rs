//! Path planning in every kind of space, and steering round other bodies.
//!
//! What a planner builds follows from the space alone, so no answer depends on what was asked before.

pub(crate) mod avoidance;
mod cache;
mod continuous;
mod discrete;
mod frontier;

use cache::CacheBudget;
use continuous::BodyPlanner;
use discrete::{MOST_REACHED, StepPlanner};
pub(crate) use discrete::{step_length, unit_step};
use glam::DVec2;

use crate::space::{Continuous, Space};
use crate::values::{SpaceKind, Vec3};

/// The most cells that a path on a grid is listed with.
const MOST_STEPS: f64 = 10_000_000.0;

/// Why it cannot be said whether there is a way.
#[derive(Debug, thiserror::Error)]
pub(crate) enum NavigationError {
    #[error("a path round a wall needs a space whose `as_continuous` gives its walls")]
    UnknownWalls,
    #[error("for paths on a torus, only a `rect` may reach beyond the bounds, and obstacle {0} does")]
    AcrossSeam(usize),
    #[error("the search for a path passed the limit of {MOST_REACHED} cells or nodes")]
    TooWideASearch,
    #[error("the path has more than {MOST_STEPS} steps, which is too many to list")]
    TooManySteps,
}

/// What all agents of a world share. Each part is built when it is first needed.
pub(crate) struct Planner {
    /// One for each radius, in continuous space.
    bodies: Vec<BodyPlanner>,
    steps: StepPlanner,
    obstacle_across_seam: Option<usize>,
    budget: CacheBudget,
}

impl Planner {
    /// It plans for points, and for bodies of these radii.
    pub fn new(space: &dyn Space, radii: impl Iterator<Item = f64>, cache_bytes: usize) -> Self {
        let mut radii: Vec<f64> = radii.chain([0.0]).collect();
        radii.sort_by(f64::total_cmp);
        radii.dedup();
        let ground = space.as_continuous();
        Self {
            bodies: radii.into_iter().filter_map(|radius| Some(BodyPlanner::new(ground?, radius))).collect(),
            steps: StepPlanner::default(),
            obstacle_across_seam: ground.and_then(Continuous::obstacle_across_seam),
            budget: CacheBudget::new(cache_bytes),
        }
    }

    #[inline]
    pub fn for_radius<'p>(&'p self, space: &'p dyn Space, radius: f64) -> Paths<'p> {
        let body = self.bodies.iter().find(|body| body.radius == radius);
        Paths { planner: self, space, body: space.as_continuous().zip(body) }
    }
}

/// The ways for one radius. It takes places as agents hold them: within a torus, and on cells or nodes.
#[derive(Clone, Copy)]
pub(crate) struct Paths<'p> {
    planner: &'p Planner,
    space: &'p dyn Space,
    body: Option<(&'p Continuous, &'p BodyPlanner)>,
}

impl Paths<'_> {
    /// The corners of a shortest way, and then its end. On a grid, each leg is one step repeated.
    pub fn corners(&self, from: Vec3, to: Vec3) -> Result<Option<Vec<Vec3>>, NavigationError> {
        let Self { planner, space, body } = *self;
        match (body, planner.obstacle_across_seam) {
            (Some(_), Some(obstacle)) => Err(NavigationError::AcrossSeam(obstacle)),
            (Some((ground, body)), None) => Ok(body.path(ground, from, to, &planner.budget)),
            _ if !(space.is_free(from) && space.is_free(to)) => Ok(None),
            _ if space.kind() != SpaceKind::Continuous => planner.steps.path(space, from, to),
            _ if space.is_clear(from, to) => Ok(Some(vec![to])),
            _ => Err(NavigationError::UnknownWalls),
        }
    }

    /// Like [`corners`](Self::corners), but with every cell of a grid.
    pub fn places(&self, from: Vec3, to: Vec3) -> Result<Option<Vec<Vec3>>, NavigationError> {
        let corners = self.corners(from, to)?;
        let Some(corners) = corners.as_ref().filter(|_| self.space.kind() == SpaceKind::Grid && from != to)
        else {
            return Ok(corners);
        };
        let leg_steps = |(from, to)| self.space.offset(from, to).abs().max_element();
        if legs(from, corners).map(leg_steps).sum::<f64>() > MOST_STEPS {
            return Err(NavigationError::TooManySteps);
        }
        let mut cells = Vec::new();
        for (mut cell, corner) in legs(from, corners) {
            let step = unit_step(self.space.offset(cell, corner));
            for _ in 1..leg_steps((cell, corner)) as u64 {
                cell = self.space.travel(cell, cell + step).place();
                cells.push(cell);
            }
            cells.push(corner);
        }
        Ok(Some(cells))
    }

    pub fn length(&self, from: Vec3, corners: &[Vec3]) -> f64 {
        legs(from, corners).map(|(from, to)| step_length(self.space, from, to)).sum()
    }

    /// A number that free places share if a way leads between them. A continuous torus, a graph and a
    /// space of a user's own have none, and nor has a place that the body cannot come near.
    pub fn region_of(&self, place: Vec3) -> Option<u64> {
        match self.body {
            Some((ground, body)) => body.region_of(ground, place),
            None => self.space.is_free(place).then(|| self.planner.steps.region_of(self.space, place))?,
        }
    }

    pub fn is_reachable(&self, from: Vec3, to: Vec3) -> Result<bool, NavigationError> {
        match (self.region_of(from), self.region_of(to)) {
            (Some(first), Some(second)) => Ok(first == second),
            _ => Ok(self.corners(from, to)?.is_some()),
        }
    }

    /// Whether the straight way would be clear if the radius were less by a share.
    #[inline]
    pub fn is_clear(&self, from: Vec3, to: Vec3, slack: f64) -> bool {
        match self.body {
            Some((ground, body)) => body.is_clear(ground, from, to, slack),
            None => self.space.is_clear(from, to),
        }
    }

    /// About the nearest place where the body fits, even if this one is inside a wall.
    pub fn way_out_from(&self, place: Vec3) -> Option<Vec3> {
        self.body.and_then(|(ground, body)| body.way_out_from(ground, place))
    }

    /// Visits the direction to each wall within a distance of the body's rim, and the gap to it.
    pub fn each_wall_near(&self, place: Vec3, distance: f64, visit: impl FnMut(DVec2, f64)) {
        if let Some((ground, body)) = self.body {
            body.each_wall_near(ground, place, distance, visit);
        }
    }
}

fn legs(from: Vec3, corners: &[Vec3]) -> impl Iterator<Item = (Vec3, Vec3)> + '_ {
    [from].into_iter().chain(corners.iter().copied()).zip(corners.iter().copied())
}
