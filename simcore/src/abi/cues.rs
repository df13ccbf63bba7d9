//! What a hook is told, beyond the scene.

use std::cell::Cell;
use std::ffi::c_void;
use std::marker::PhantomData;
use std::ptr::NonNull;

use super::indices::{Row, Seat};
use super::medium::MediumAccess;
use super::slice::{Slice, Span};
use crate::values::{AgentId, Duration, Time, Timer, Vec3};

/// The input of one hook; the others are null.
#[repr(C)]
pub(crate) struct Cues<'a> {
    pub timers: Option<&'a Dealt<'a, DueTimer>>,
    pub mail: Option<&'a Mail<'a>>,
    pub proximity: Option<&'a Dealt<'a, Notice>>,
    pub news: Option<&'a Cell<Judgement>>,
    pub reach: Option<&'a Cell<Reach>>,
    pub traffic: Option<&'a Traffic<'a>>,
    /// Takes an answer for [`ComponentTable::release`](super::ComponentTable). An algorithm that
    /// leaves it null is not asked again. It serves `PREPARE` and `PRECOMPUTE`.
    pub prepared: Option<&'a Cell<*mut c_void>>,
    pub cell_side: Option<&'a Cell<f64>>,
    /// Since revision 1, like the next. A model that holds messages has it in `TRANSMIT` and `WAKE`.
    pub medium: Option<&'a MediumAccess<'a>>,
    /// Such a model has this in `NEW` and `ARRIVE` too. It takes the time of the next `WAKE`, and starts as never.
    pub next_wake: Option<&'a Cell<Time>>,
}

impl Cues<'_> {
    pub const NONE: Self = Self {
        timers: None,
        mail: None,
        proximity: None,
        news: None,
        reach: None,
        traffic: None,
        prepared: None,
        cell_side: None,
        medium: None,
        next_wake: None,
    };
}

/// Items dealt out to the drafts of a call.
#[repr(C)]
pub(crate) struct Dealt<'a, T> {
    /// One for each draft.
    pub spans: Slice<'a, Span>,
    pub items: Slice<'a, T>,
}

impl<'a, T> Dealt<'a, T> {
    #[inline]
    pub fn of(&self, draft: usize) -> &'a [T] {
        &self.items.get()[self.spans.get()[draft].range()]
    }
}

#[derive(Clone, Copy)]
#[repr(C)]
pub(crate) struct DueTimer {
    pub timer: Timer,
    /// The role that set it, or [`Self::EVERY_ROLE`].
    pub role: u32,
}

impl DueTimer {
    pub const EVERY_ROLE: u32 = u32::MAX;
}

/// Another agent came into range or left it.
#[derive(Clone, Copy)]
#[repr(C)]
pub(crate) struct Notice {
    pub other: AgentId,
    /// From the agent to one that entered.
    pub offset: Vec3,
    /// The row of one that entered, or [`Self::LEFT`].
    pub row: Row,
}

impl Notice {
    pub const LEFT: Row = Row(u32::MAX);
}

#[repr(C)]
pub(crate) struct Mail<'a> {
    /// Indices into the two arrays below.
    pub inboxes: Dealt<'a, u32>,
    pub envelopes: Slice<'a, Envelope>,
    /// Each message as this component's table decoded it, or null if it is of another type.
    pub contents: Slice<'a, Option<Content<'a>>>,
    /// Since revision 1, like the next. The received power in dBm for each item of `inboxes`, or none.
    /// One that is not a number is unknown.
    pub powers: Slice<'a, f64>,
    /// For each envelope, or none if all have taken one hop.
    pub hops: Slice<'a, u32>,
}

#[derive(Clone, Copy)]
#[repr(C)]
pub(crate) struct Envelope {
    pub sender: AgentId,
    pub sent: Time,
}

/// A decoded message, which threads share and none writes.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub(crate) struct Content<'a>(pub NonNull<c_void>, pub PhantomData<&'a ()>);

// SAFETY: every `Message` is `Sync`, and the ABI asks the same of other languages.
unsafe impl Sync for Content<'_> {}

/// An objective's answer, which is also what agents are told.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub(crate) struct Judgement {
    /// Not finite if the objective has no place.
    pub position: Vec3,
    /// Who met it, or [`Self::NO_ONE`].
    pub by: u64,
    pub met: bool,
    /// Only the agents passed to [`Host::tell`](super::Host::tell) hear of it.
    pub selective: bool,
}

impl Judgement {
    pub const NO_ONE: u64 = u64::MAX;
}

/// What the engine asks a communication model once for each group.
#[derive(Clone, Copy)]
#[repr(C)]
pub(crate) struct Reach {
    /// The group's sensing radius going in, and how far its messages can carry coming out.
    pub distance: f64,
    pub overhears: bool,
    pub judges_arrivals: bool,
    /// What becomes of every link, if that is always the same delay.
    pub fixed: Fate,
}

/// Messages with their possible receivers, for a communication model to judge.
#[repr(C)]
pub(crate) struct Traffic<'a> {
    pub signals: Slice<'a, Signal>,
    /// The row at the far end of each link.
    pub receivers: Slice<'a, Row>,
    /// What becomes of each link. Every one starts as "delivered at once".
    pub fates: Slice<'a, Cell<Fate>>,
    /// For each row, a random key made of the seed and the agent's name.
    pub keys: Slice<'a, u64>,
    /// Since revision 1. In `TRANSMIT`, a model that measures power has one for each link, in dBm.
    pub powers: Slice<'a, Cell<f64>>,
}

#[derive(Clone, Copy)]
#[repr(C)]
pub(crate) struct Signal {
    pub sent: Time,
    /// How many messages its sender sent before it.
    pub number: u64,
    /// The sender's seat.
    pub sender: Seat,
    /// The addressee's seat, [`Self::EVERYONE`], or another value that is no seat.
    pub to: Seat,
    pub bytes: usize,
    pub links: Span,
}

impl Signal {
    pub const EVERYONE: Seat = Seat(u32::MAX);
}

/// A delay in nanoseconds, or one of the values at the top of the range.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(transparent)]
pub(crate) struct Fate(pub u64);

impl Fate {
    /// Lost, for the reason whose number from [`Host::reason`](super::Host::reason) is added to it.
    pub const LOST: u64 = u64::MAX << 32;
    pub const OUT_OF_REACH: Self = Self(u64::MAX);

    #[inline]
    pub fn after(delay: Duration) -> Self {
        Self(delay.as_nanos().min(Self::LOST - 1))
    }
}
