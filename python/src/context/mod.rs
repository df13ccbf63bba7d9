//! The contexts of Rust, as classes. Each method calls its namesake, and `_native.pyi` documents it.
#![allow(unsafe_code)]

mod agent;
mod attributes;
mod habitat;
mod influence;
mod items;
mod others;
mod overlay;
mod overview;
mod random;
mod view;

pub use agent::Context;
pub use attributes::{Numeric, Value, declared_kind};
pub use habitat::Habitat;
pub use influence::Influence;
pub use items::{Item, Zone};
pub use others::{Entering, Neighbour, Other};
pub use overlay::Overlay;
pub use overview::Overview;
pub use random::Random;
pub use view::{View, field_named};
