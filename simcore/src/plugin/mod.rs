//! The host's side of the plugin boundary: finding components, configuring them and calling them.
#![allow(unsafe_code)]

mod cargo;
mod component;
mod library;
mod registry;
mod role;
mod services;
mod values;

pub use component::{Component, Instance, Kind, Origin};
pub use library::LoadError;
pub use registry::Registry;
pub(crate) use role::{Drafts, Invocation, Role};
pub(crate) use services::{Lists, Services};
pub(crate) use values::Values;
