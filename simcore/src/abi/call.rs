//! One call from the engine into a component.

use std::cell::Cell;
use std::ffi::c_void;

use super::cues::Cues;
use super::host::Host;
use super::indices::CopyIndex;
use super::scene::{Body, Scene};
use super::slice::{Slice, Span};
use crate::values::{Random, Vec3};

/// Which of its methods the component runs. It ignores a hook that it does not know.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(transparent)]
pub(crate) struct Hook(u32);

impl Hook {
    /// An algorithm looks over its parameters and the world. There is no state yet.
    pub const CHECK: Self = Self(0);
    /// Writes each state, which until then is uninitialised.
    pub const NEW: Self = Self(1);
    pub const STEP: Self = Self(2);
    pub const TIMERS: Self = Self(3);
    pub const MAIL: Self = Self(4);
    pub const PROXIMITY: Self = Self(5);
    pub const NEWS: Self = Self(6);
    pub const JUDGE: Self = Self(7);
    pub const REACH: Self = Self(8);
    pub const TRANSMIT: Self = Self(9);
    pub const ARRIVE: Self = Self(10);
    /// An algorithm answers a question for its whole group. It has no state.
    pub const PREPARE: Self = Self(11);
    /// An environment says how large its cells are. There is no state yet.
    pub const TILE: Self = Self(12);
    /// An algorithm or an objective draws its overlay. It must leave its state as it is.
    pub const OVERLAY: Self = Self(13);
    /// Since revision 1. An algorithm builds what its group shares for the whole run. It has no state.
    pub const PRECOMPUTE: Self = Self(14);
    /// Since revision 1, like the next. The time has come for which a communication model has asked.
    pub const WAKE: Self = Self(15);
    /// The mail holds an agent's own sends that were not acknowledged. An envelope's sender is the addressee,
    /// or [`Address::BY_NAME`](super::Address::BY_NAME) if that was dead and its id is not known.
    pub const UNACKNOWLEDGED: Self = Self(16);

    /// Whether it runs for no member, with a random stream of its own.
    pub fn is_stateless(self) -> bool {
        matches!(self, Self::CHECK | Self::PREPARE | Self::TILE | Self::PRECOMPUTE)
    }
}

/// Runs one hook for a list of agents of one group. A component that is not an algorithm gets a
/// list of one, whose body means nothing.
///
/// Calls on one instance may run on several threads at once, each with agents of its own.
#[repr(C)]
pub(crate) struct Call<'a> {
    pub size: usize,
    pub hook: Hook,
    /// The component's place among its group's roles.
    pub role: u32,
    /// The first draft to run. The component keeps it at the one that is running, so after a
    /// failure it names the agent at fault.
    pub cursor: Cell<usize>,
    pub scene: &'a Scene<'a>,
    pub host: &'a Host,
    /// The first argument of every function in `host`.
    pub session: *mut c_void,
    /// Set by a function of the host that finds fault with the call, which should then return false.
    pub has_failed: &'a Cell<bool>,
    /// A copy of each agent's body, in which the component sets the velocity and flags.
    pub drafts: Slice<'a, Cell<Body>>,
    /// One for each draft.
    pub moves: Slice<'a, Cell<Vec3>>,
    /// For each draft, one value for each of `keys`.
    pub attributes: Slice<'a, Cell<f64>>,
    /// The attributes of all of the group's roles, in [`Scene::keys`].
    pub keys: Span,
    /// Those that this component declared.
    pub own_keys: Span,
    /// The role's states, indexed by [`Body::member`]. The host owns this memory and may move it
    /// between calls.
    pub states: *mut u8,
    /// The role's random streams, indexed like `states`.
    pub randoms: *const Random,
    pub cues: &'a Cues<'a>,
    /// The copy of the environment that a component with no body sees, or [`Self::BY_ID`].
    pub copy: CopyIndex,
    /// What `PREPARE` answered on this tick, for each copy. Empty outside the agents' steps.
    pub prepared: Slice<'a, *mut c_void>,
}

impl Call<'_> {
    /// Each draft sees the copy of its own partition.
    pub const BY_ID: CopyIndex = CopyIndex(u32::MAX);
}
