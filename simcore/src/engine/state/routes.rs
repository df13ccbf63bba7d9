//! The goals that agents start with, and the paths that they are following.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::WorldState;
use crate::abi::Body;
use crate::engine::error::{Inconsistent, ensure};
use crate::navigation::{Paths, Planner};
use crate::values::{AgentId, Random, Vec3};

/// A checkpoint has it as it is, so a change to it needs a new version of that section.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Route {
    pub goal: Vec3,
    /// They end with the end of the way. There are none if there is no way.
    pub corners: Arc<[Vec3]>,
    /// The corner that the agent is heading for.
    pub next: usize,
    /// The tick on which it was planned.
    pub planned: u64,
    /// The tick on which it was last followed, and where the agent then believed that it was.
    pub followed: u64,
    pub last_place: Vec3,
    /// On a grid or graph, the way that its speed has earned and it has not gone.
    pub credit: f64,
    /// For how many ticks other bodies have held it up.
    pub held: u32,
    pub detour: Option<Detour>,
}

/// How a body that was held up goes another way for a while.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Detour {
    /// To the left of its way.
    pub angle: f64,
    pub until: u64,
}

pub(crate) struct Routes {
    planner: Planner,
    /// By group and number.
    goals: Vec<Vec<Option<Vec3>>>,
    /// That of the stream from which the draws of each agent on each tick derive.
    key: u64,
    by_agent: FxHashMap<AgentId, Route>,
}

impl Routes {
    pub fn new(planner: Planner, goals: Vec<Vec<Option<Vec3>>>, random: Random) -> Self {
        Self { planner, goals, key: random.key, by_agent: FxHashMap::default() }
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.by_agent.is_empty()
    }

    pub fn set(&mut self, agent: AgentId, route: Route) {
        self.by_agent.insert(agent, route);
    }

    pub fn forget(&mut self, agent: AgentId) {
        self.by_agent.remove(&agent);
    }

    /// In the order of ids.
    pub fn saved(&self) -> Vec<(AgentId, Route)> {
        let mut routes: Vec<_> = self.by_agent.iter().map(|(&agent, route)| (agent, route.clone())).collect();
        routes.sort_unstable_by_key(|&(agent, _)| agent);
        routes
    }
}

impl WorldState {
    #[inline]
    pub fn routes(&self) -> &Routes {
        &self.routes
    }

    #[inline]
    pub fn routes_mut(&mut self) -> &mut Routes {
        &mut self.routes
    }

    /// For points, or for the radius of one of the groups.
    #[inline]
    pub fn paths(&self, radius: f64) -> Paths<'_> {
        self.routes.planner.for_radius(self.space(), radius)
    }

    pub fn goal_of(&self, body: &Body) -> Option<Vec3> {
        *self.routes.goals[body.group.index()].get(self.population.number(body) as usize)?
    }

    /// An agent's route, unless a whole tick has passed in which it did not follow that.
    #[inline]
    pub fn route_of(&self, body: &Body) -> Option<&Route> {
        let route = self.routes.by_agent.get(&self.population.id(body.seat))?;
        (route.followed + 1 >= self.clock.tick()).then_some(route)
    }

    /// A stream that is the same however often an agent navigates on one tick.
    pub fn navigation_random(&self, body: &Body) -> Random {
        Random::new(self.routes.key).numbered(self.population.id(body.seat).0).numbered(self.clock.tick())
    }

    pub fn restore_routes(&mut self, saved: Vec<(AgentId, Route)>) -> Result<(), Inconsistent> {
        ensure(saved.iter().all(|(_, route)| route.next < route.corners.len().max(1)))?;
        self.routes.by_agent = saved.into_iter().collect();
        Ok(())
    }
}
