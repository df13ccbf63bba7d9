//! Items, as the host describes them. All of this is since revision 1.

use super::slice::Text;
use crate::values::{Duration, ItemId, ItemState, Vec3};

/// One kind of item. Its texts last for the whole call.
#[derive(Clone, Copy)]
#[repr(C)]
pub(crate) struct ItemKindFacts<'a> {
    pub name: Text<'a>,
    /// The name of the zone to which it must be carried, or empty.
    pub deliver_to: Text<'a>,
    pub reach: f64,
    /// 0 if it takes no work.
    pub work: Duration,
}

impl ItemKindFacts<'_> {
    pub fn none() -> Self {
        Self { name: Text::of(""), deliver_to: Text::of(""), reach: 0.0, work: Duration::ZERO }
    }
}

/// One item, as the asker perceives it.
#[derive(Clone, Copy)]
#[repr(C)]
pub(crate) struct ItemFacts {
    pub id: ItemId,
    pub position: Vec3,
    /// From the asker to it.
    pub offset: Vec3,
    /// Kinds are numbered from 0, in the order of their names.
    pub kind: u32,
    pub state: ItemState,
    pub is_in_reach: bool,
}

/// Which items are listed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(transparent)]
pub(crate) struct ItemList(u32);

impl ItemList {
    /// Those on the ground that the draft senses, by id.
    pub const SENSED: Self = Self(0);
    /// Those that the draft carries, in the order in which it picked them.
    pub const CARRIED: Self = Self(1);
    /// All that there have been, by id. Strict locality forbids it to an agent.
    pub const ALL: Self = Self(2);
}

/// What an agent does with an item.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(transparent)]
pub(crate) struct ItemAction(u32);

impl ItemAction {
    pub const PICK: Self = Self(0);
    pub const DROP: Self = Self(1);
    pub const WORK_ON: Self = Self(2);
}
