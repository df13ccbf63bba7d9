//! What a communication model that holds messages may ask of the engine. All of this is since revision 1.

use std::ffi::c_void;

use super::slice::{Slice, Text};
use crate::values::{AgentId, Duration, Station};

/// Names a message that the model holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
#[repr(C)]
pub(crate) struct MessageKey {
    pub sender: AgentId,
    /// How many messages its sender sent before it.
    pub number: u64,
}

/// One use of the channel, from now on.
#[repr(C)]
pub(crate) struct FrameFacts<'a> {
    /// Of a control frame, only the sender counts.
    pub message: MessageKey,
    pub kind: FrameKind,
    pub airtime: Duration,
    /// Those whose channel it keeps busy.
    pub heard_by: Slice<'a, Station>,
}

#[derive(Clone, Copy)]
#[repr(C)]
pub(crate) struct Recipient {
    pub id: AgentId,
    /// Not a number if it is unknown.
    pub power_dbm: f64,
}

/// What a frame carries.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(transparent)]
pub(crate) struct FrameKind(u32);

impl FrameKind {
    pub const DATA: Self = Self(0);
    /// Data that has been on the air before.
    pub const RETRY: Self = Self(1);
    /// No message, as in an acknowledgement.
    pub const CONTROL: Self = Self(2);
}

#[derive(Clone, Copy)]
#[repr(C)]
pub(crate) struct MediumAccess<'a> {
    pub host: &'a MediumHost,
    /// The first argument of every function in `host`.
    pub session: *mut c_void,
}

/// The engine's functions for held messages. Naming a message that is not held fails the run once the
/// call has returned.
#[repr(C)]
pub(crate) struct MediumHost {
    pub size: usize,
    /// In `TRANSMIT`, keeps the message of the signal with this index. No signal has links, and each must be held.
    /// Returns the id of its addressee, or `UINT64_MAX` if it has none who lives.
    pub hold: unsafe extern "C" fn(session: *mut c_void, signal: usize) -> u64,
    /// False if the agent is dead and none of its messages is held.
    pub station: unsafe extern "C" fn(session: *mut c_void, agent: AgentId, out: *mut Station) -> bool,
    /// Lists the living within the agent's reach. Valid until asked again.
    pub in_reach: unsafe extern "C" fn(session: *mut c_void, agent: AgentId, out: *mut Slice<Station>),
    /// Names the fault that keeps frames from crossing now, in a text that lasts for good. False if none does.
    pub fault_between: unsafe extern "C" fn(
        session: *mut c_void,
        sender: AgentId,
        receiver: AgentId,
        out: *mut Text,
    ) -> bool,
    /// Counts a frame, for the metrics and the viewer.
    pub send_frame: unsafe extern "C" fn(session: *mut c_void, frame: &FrameFacts),
    pub deliver: unsafe extern "C" fn(
        session: *mut c_void,
        message: MessageKey,
        after: Duration,
        to: Slice<Recipient>,
    ),
    pub lose:
        unsafe extern "C" fn(session: *mut c_void, message: MessageKey, reason: Text, to: Slice<AgentId>),
    /// Lets go of a message. A send that has had no verdict is lost.
    pub release: unsafe extern "C" fn(session: *mut c_void, message: MessageKey),
    /// The same, and after this long the sender of a send is told that it was not acknowledged.
    pub give_up: unsafe extern "C" fn(session: *mut c_void, message: MessageKey, after: Duration),
}
