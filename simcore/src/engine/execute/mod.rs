//! Runs components: algorithms over chunks of agents or in turn, and those of which the world has one.
#![allow(unsafe_code)]

mod agents;
mod buffers;
mod call;
mod effects;
mod environment;
mod fetch;
mod host_call;
mod host_functions;
mod item_call;
mod medium_functions;
mod navigation_call;
mod objective;
pub(crate) mod overlay;
mod parallel;
mod pool;
mod robot_call;
mod sequential;
mod singleton;
mod whole_groups;

pub(crate) use agents::AgentRunner;
pub(crate) use call::Scope;
pub(crate) use effects::{Cause, Failure, Requests};
pub(crate) use environment::EnvironmentRunner;
pub(crate) use medium_functions::with_medium;
pub(crate) use objective::ObjectiveRunner;
pub use objective::Outcome;
pub(crate) use parallel::{Phase, RoundMail};
pub use pool::Execution;
pub(crate) use singleton::{Singleton, ask_role};
