//! The C ABI between the engine and every component, loaded or linked in.
//!
//! Each struct here is `#[repr(C)]`. `include/dunlin.h` is generated from them, and
//! `docs/c-plugins.md` says which of them may grow.
#![allow(unsafe_code)]

mod call;
mod commons;
mod cues;
mod host;
mod indices;
mod items;
#[cfg(test)]
mod layout;
mod medium;
mod scene;
mod slice;
mod table;

pub(crate) use call::*;
#[cfg_attr(not(feature = "host"), allow(unused_imports, reason = "only the engine names these types"))]
pub(crate) use commons::*;
pub(crate) use cues::*;
pub(crate) use host::*;
pub(crate) use indices::*;
pub(crate) use items::*;
pub(crate) use medium::*;
pub(crate) use scene::*;
pub(crate) use slice::*;
pub use table::*;
