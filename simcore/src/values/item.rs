//! What is said of items on both sides of the plugin boundary.

use std::fmt;

use serde::{Deserialize, Serialize};

/// Identifies one item for the whole run. Ids count up from 0, over all kinds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[repr(transparent)]
pub struct ItemId(pub(crate) u64);

impl ItemId {
    #[doc(hidden)]
    pub const fn of_number(number: u64) -> Self {
        Self(number)
    }

    #[doc(hidden)]
    pub const fn number(self) -> u64 {
        self.0
    }
}

impl fmt::Display for ItemId {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// How an item stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[repr(u32)]
#[non_exhaustive]
pub enum ItemState {
    /// It lies on the ground.
    Left,
    /// An agent holds it.
    Carried,
    /// It is finished, and no one senses it any more.
    Done,
}

impl ItemState {
    /// cbindgen:ignore
    pub(crate) const ALL: [Self; 3] = [Self::Left, Self::Carried, Self::Done];

    /// Its name in tables and metrics.
    pub fn name(self) -> &'static str {
        match self {
            Self::Left => "left",
            Self::Carried => "carried",
            Self::Done => "done",
        }
    }
}

/// What came of a `pick`, a `drop` or a `work_on`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[repr(u32)]
#[non_exhaustive]
pub enum ItemOutcome {
    /// The agent now carries it.
    Picked,
    /// It lies where the agent was, and is not done.
    Dropped,
    /// The work counted, and more is needed.
    Working,
    /// The agent has finished it.
    Finished,
    /// It was carried or done already, or another agent got it by the draw.
    Taken,
    /// It was too far away, or behind a wall.
    OutOfReach,
    /// The agent carries all that it can.
    HandsFull,
    /// Its kind is not handled that way, or the agent did not carry what it meant to drop.
    Impossible,
}
