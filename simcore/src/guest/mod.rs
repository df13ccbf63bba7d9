//! The plugin's side of a call, made safe.
#![allow(unsafe_code)]

mod call;
mod guard;
mod medium;
mod neighbours;

pub(crate) use call::{CallHandle, PreparedAnswer, ask};
#[cfg(feature = "check")]
pub use guard::caught;
pub use guard::give_up;
pub(crate) use guard::{guarded, reporting_to};
pub(crate) use medium::MediumHandle;
pub(crate) use neighbours::{NeighbourCache, NeighbourIter};
