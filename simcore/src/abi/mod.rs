//! The C ABI between the engine and every component, loaded or linked in.
//!
//! Each struct here is `#[repr(C)]`. Those that begin with `size`, and those that are only ever
//! reached through a pointer, grow at their end; the elements of arrays never change. A pointer
//! that the host passes is valid until the call returns. No panic crosses the boundary.
#![allow(unsafe_code)]

mod call;
mod commons;
mod cues;
mod host;
mod port;
mod scene;
mod sightings;
mod slice;
mod table;

pub(crate) use call::*;
pub(crate) use commons::*;
pub(crate) use cues::*;
pub(crate) use host::*;
pub(crate) use port::*;
pub(crate) use scene::*;
pub(crate) use sightings::*;
pub(crate) use slice::*;
pub use table::*;
