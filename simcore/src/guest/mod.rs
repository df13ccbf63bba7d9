//! The plugin's side of a call, made safe.
#![allow(unsafe_code)]

mod call;
mod guard;
mod medium;
mod neighbours;

pub(crate) use call::{CallHandle, PreparedAnswer, ask};
pub(crate) use guard::{give_up, guarded, reporting_to};
pub(crate) use medium::MediumHandle;
pub(crate) use neighbours::{NeighbourCache, NeighbourIter};
