//! The traits that a plugin implements, and the contexts that their methods get.

mod agent;
pub(crate) mod communication;
mod context;
mod environment;
mod medium;
mod migration;
mod objective;

pub use agent::{Agent, Prepared};
pub use communication::{Batch, CommunicationModel, Link, Transmission};
pub use context::{
    Context, Influence, Item, ItemKind, Neighbour, Neighbours, Newborn, Other, Overlay, Overview, View, Zone,
};
pub use environment::{Environment, Habitat};
pub use medium::{Held, Medium};
#[cfg(feature = "host")]
pub(crate) use migration::NO_MIGRATION;
pub use migration::SavedState;
pub use objective::{Met, News, Objective};
