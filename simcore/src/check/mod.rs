//! Finds and shrinks the world that breaks an algorithm.
//!
//! [`Check`] is for `cargo test`, with the [`strategies`] and the law [`suites`]. [`Plan`] is a
//! scenario's `check` section, which `dunlin check` runs.

mod case;
mod condition;
mod difference;
mod harness;
mod judge;
mod plan;
mod section;
pub mod strategies;
pub mod suites;

pub use case::Case;
pub use difference::{Difference, Row};
pub use harness::{Check, Counterexample};
pub use judge::Finding;
pub use plan::Plan;
/// The version of proptest whose strategies these are.
pub use proptest;
pub(crate) use section::CheckSection;
