//! The trait that says what a swarm is for.

use super::context::{Overlay, Overview};
use super::migration::{NO_MIGRATION, SavedState};
use crate::values::{AgentId, Declaration, Parameters, Refusal, SpaceKind, State, Vec3};

/// The swarm's goal. The implementing type is the objective's private state.
#[allow(unused_variables)]
pub trait Objective: State {
    /// The settings that a scenario gives it.
    type Params: Parameters;

    /// The numbers and flags that it sets, which join the run's metrics.
    const METRICS: &'static [Declaration] = &[];
    /// The kinds of space that it works in. The default, none, stands for all.
    const SPACES: &'static [SpaceKind] = &[];
    /// Raise it when the serialised form of the state changes.
    const STATE_VERSION: u32 = 1;

    /// Makes the objective, once the agents exist.
    fn new(world: &mut Overview<Self::Params>) -> Result<Self, Refusal>;

    /// Runs on every tick, after the agents have moved.
    fn step(&mut self, world: &mut Overview<Self::Params>) {}

    /// Runs after `step`, or after every instant in a run without ticks. The first [`Met`] counts;
    /// later calls only keep the metrics current.
    fn judge(&mut self, world: &mut Overview<Self::Params>) -> Option<Met>;

    /// Where the objective is, if it is anywhere.
    fn position(&self) -> Option<Vec3> {
        None
    }

    /// Draws how it stands. It runs only while someone is watching.
    fn overlay(&self, world: &Overview<Self::Params>, overlay: &Overlay) {}

    /// Makes a state from one in a checkpoint that a lower [`STATE_VERSION`](Self::STATE_VERSION) saved.
    /// By default such a checkpoint is refused.
    fn migrate(params: &Self::Params, saved: SavedState) -> Result<Self, Refusal> {
        Err(Refusal::new(NO_MIGRATION))
    }
}

/// The verdict that an objective is met.
#[derive(Clone, Debug, Default)]
pub struct Met {
    pub(crate) by: Option<AgentId>,
    pub(crate) audience: Option<Vec<AgentId>>,
}

impl Met {
    /// Met by the swarm as a whole.
    pub fn together() -> Self {
        Self::default()
    }

    /// Met by this agent.
    pub fn by(agent: AgentId) -> Self {
        Self { by: Some(agent), audience: None }
    }

    /// Tells only these agents, and not every connected one.
    pub fn tell_only(self, agents: impl IntoIterator<Item = AgentId>) -> Self {
        Self { audience: Some(agents.into_iter().collect()), ..self }
    }
}

/// What an agent is told when the objective is met.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
#[doc(alias = "ObjectiveEvent")]
pub struct News {
    /// Where the objective is, if it is anywhere.
    pub position: Option<Vec3>,
    /// Who met it, if one agent did.
    pub by: Option<AgentId>,
}
