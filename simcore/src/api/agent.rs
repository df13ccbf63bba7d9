//! The trait that an algorithm implements.

use std::any::Any;

use super::context::{Context, Neighbour, Overlay, Overview};
use super::migration::{NO_MIGRATION, SavedState};
use super::objective::News;
use crate::guest::PreparedAnswer;
use crate::values::{
    AgentId, Declaration, Message, Parameters, Received, Refusal, SpaceKind, State, Timer, Unacknowledged,
};

/// What one agent does. The implementing type is the agent's private state.
///
/// Agents run on several threads in no fixed order, so all that changes must live in `self`: a
/// `static` or a random generator of your own breaks reproducibility.
#[allow(unused_variables)]
pub trait Agent: State {
    /// The settings that a scenario gives to the whole group.
    type Params: Parameters;
    /// What it sends and hears.
    type Message: Message;

    /// The attributes that it sets.
    const ATTRIBUTES: &'static [Declaration] = &[];
    /// Must be true for [`on_enter`](Self::on_enter) and [`on_leave`](Self::on_leave) to be called,
    /// since following who is in range has a cost.
    const NOTICES_PROXIMITY: bool = false;
    /// Gives a heading even to a point with no sensors, so that [`Context::drive`] works for it.
    const NEEDS_HEADING: bool = false;
    /// The kinds of space that it works in. The default, none, stands for all.
    const SPACES: &'static [SpaceKind] = &[];
    /// Raise it when the serialised form of the state changes.
    const STATE_VERSION: u32 = 1;

    /// Refuses parameters or a world that it cannot work with. Runs once for each group, when the
    /// bodies are in place and before any [`new`](Self::new).
    fn check(world: &Overview<Self::Params>) -> Result<(), Refusal> {
        Ok(())
    }

    /// Builds, once for each group, what is costly and never changes, such as a table for the map. It runs
    /// after [`check`](Self::check), and agents read the answer with [`Context::precomputed`].
    ///
    /// It is no part of the state. A run that goes on from a checkpoint builds it again from the world at time 0.
    #[doc(alias = "shared", alias = "cache")]
    fn precompute(world: &Overview<Self::Params>) -> Prepared {
        Prepared(None)
    }

    /// Makes the state of a new agent.
    fn new(ctx: &mut Context<Self>) -> Self;

    /// Answers once, before a tick's steps, a question that every agent of the group would ask of
    /// the whole population. They read the answer with [`Context::prepared`]. An unsynchronised
    /// partition gets an answer of its own.
    fn prepare(world: &Overview<Self::Params>) -> Prepared {
        Prepared(None)
    }

    /// Runs once on every tick.
    fn step(&mut self, ctx: &mut Context<Self>) {}

    /// A message has arrived.
    fn on_message(&mut self, ctx: &mut Context<Self>, message: Received<Self::Message>) {}

    /// One of its sends was not acknowledged, on a radio that has acknowledgements. It is called in each role
    /// with that type of message.
    fn on_unacknowledged(&mut self, ctx: &mut Context<Self>, message: Unacknowledged<Self::Message>) {}

    /// A timer is due.
    fn on_timer(&mut self, ctx: &mut Context<Self>, timer: Timer) {}

    /// Another agent is a neighbour on this tick and was none on the last. Runs before `step`.
    fn on_enter(&mut self, ctx: &mut Context<Self>, other: Neighbour) {}

    /// A neighbour of the last tick is none on this one. Runs before `step`.
    fn on_leave(&mut self, ctx: &mut Context<Self>, other: AgentId) {}

    /// The objective is met, and this agent is among those who are told.
    fn on_objective(&mut self, ctx: &mut Context<Self>, news: News) {}

    /// Draws what it believes. It runs only for an agent that someone is looking at, and nothing
    /// that it does through `ctx` takes effect.
    fn overlay(&self, ctx: &Context<Self>, overlay: &Overlay) {}

    /// Makes a state from one in a checkpoint that a lower [`STATE_VERSION`](Self::STATE_VERSION) saved.
    /// By default such a checkpoint is refused.
    fn migrate(params: &Self::Params, saved: SavedState) -> Result<Self, Refusal> {
        Err(Refusal::new(NO_MIGRATION))
    }
}

/// The answer of [`Agent::prepare`] or [`Agent::precompute`].
pub struct Prepared(pub(crate) Option<PreparedAnswer>);

impl Prepared {
    /// What an algorithm with no such hook answers.
    #[doc(hidden)]
    pub const NONE: Self = Self(None);

    /// An answer of any type.
    pub fn new(answer: impl Any + Send + Sync) -> Self {
        Self(Some(Box::new(answer)))
    }
}
