//! The identities of agents, groups and timers.

use std::fmt;

use serde::{Deserialize, Serialize};

/// Identifies one agent for the whole run. Ids count up from 0 and are never reused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[repr(transparent)]
pub struct AgentId(pub(crate) u64);

impl AgentId {
    /// The sender of a message that was injected from outside the world.
    pub const OUTSIDE: Self = Self(u64::MAX);

    #[doc(hidden)]
    pub const fn of_number(number: u64) -> Self {
        Self(number)
    }

    /// The id as tables show it.
    pub const fn number(self) -> u64 {
        self.0
    }
}

impl fmt::Display for AgentId {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// Identifies a group. Groups are numbered in the alphabetical order of their names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[repr(transparent)]
pub struct GroupId(pub(crate) u16);

impl GroupId {
    #[inline]
    pub(crate) fn index(self) -> usize {
        self.0.into()
    }
}

/// A label that an algorithm picks to tell its timers apart. Several timers may share one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[repr(transparent)]
pub struct Timer(pub u32);
