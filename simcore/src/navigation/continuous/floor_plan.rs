//! Paths in the plane, for one radius among the walls of one height.

use std::sync::OnceLock;

use glam::DVec2;

use super::grown_walls::GrownWalls;
use super::pivot::pivots_of;
use super::regions::Regions;
use super::search::Search;
use super::tangent_graph::TangentGraph;
use crate::navigation::cache::CacheBudget;
use crate::space::{Continuous, Outline, Space};

/// Each part is built when it is first needed.
pub(super) struct FloorPlan {
    pub walls: GrownWalls,
    outline: Outline,
    /// A height at which its walls stand, and lower ones do not.
    height: f64,
    regions: OnceLock<Regions>,
    graph: OnceLock<TangentGraph>,
}

impl FloorPlan {
    /// It leaves out the obstacles whose roofs are no higher than `roof`.
    pub fn new(ground: &Continuous, radius: f64, roof: f64) -> Self {
        let outline = ground.outline_above(roof);
        let walls = GrownWalls::new(&outline, ground.bounds(), ground.wraps(), radius);
        let height = roof.next_up().max(ground.bounds().min().z);
        Self { walls, outline, height, regions: OnceLock::new(), graph: OnceLock::new() }
    }

    /// Where a path from or to a place ends: there, or beside a wall that is too near for the body.
    pub fn end_at(&self, ground: &Continuous, place: DVec2) -> Option<DVec2> {
        let raised = place.extend(self.height);
        let is_in_view = |other: DVec2| other == place || ground.is_clear(raised, other.extend(self.height));
        ground.is_free(raised).then(|| self.walls.nearest_fit(place, is_in_view))?
    }

    /// About the nearest place where the body fits, even if this one is inside a wall.
    pub fn way_out_from(&self, ground: &Continuous, place: DVec2) -> Option<DVec2> {
        self.walls.nearest_fit(place, |other| ground.is_free(other.extend(self.height)))
    }

    /// Places where the body fits have the same number if a way leads between them. A torus has none.
    pub fn region_of(&self, place: DVec2) -> Option<u64> {
        (self.walls.laps.len() == 1).then(|| self.regions.get_or_init(|| Regions::new(&self.walls)).of(place))
    }

    /// The corners of a shortest way between two places where the body fits, and then its end.
    pub fn path(
        &self,
        ground: &Continuous,
        from: DVec2,
        to: DVec2,
        budget: &CacheBudget,
    ) -> Option<Vec<DVec2>> {
        if !ground.wraps() && self.walls.is_clear(from, to) {
            return Some(vec![to]);
        }
        if self.region_of(from) != self.region_of(to) {
            return None;
        }
        let graph = self.graph.get_or_init(|| {
            let is_free = |place: DVec2| ground.is_free(place.extend(self.height));
            TangentGraph::new(pivots_of(&self.outline, &self.walls, is_free), &self.walls)
        });
        Search::run(graph, &self.walls, budget, [from, to])
    }
}
