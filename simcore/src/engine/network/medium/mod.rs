//! The messages that a communication model holds, and how busy the channel is.

mod call;
mod usage;
mod verdicts;

use std::collections::BTreeMap;

pub(crate) use call::MediumCall;
pub(super) use call::{MediumBuffers, MediumParts};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize, Serializer};
pub(crate) use usage::Usage;

use super::mesh::FloodCopy;
use crate::abi::MessageKey;
use crate::values::{AgentId, Time};

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
enum Audience {
    Everyone,
    /// That may be [`AgentId::OUTSIDE`], or one who is dead.
    One(AgentId),
    /// One who was dead, and whom the sender knew only by name.
    Unknown,
}

#[derive(Serialize, Deserialize)]
pub(super) struct HeldMessage {
    audience: Audience,
    pub sent: Time,
    pub kind: u64,
    pub bytes: Vec<u8>,
    pub copy: Option<FloodCopy>,
    has_been_on_air: bool,
    /// A send counts as in flight from the start, and until it has a verdict.
    is_in_flight: bool,
}

impl HeldMessage {
    pub fn addressee(&self) -> Option<AgentId> {
        if let Audience::One(agent) = self.audience { Some(agent) } else { None }
    }
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct HeldMessages {
    /// Each verdict looks one up. Their order never shows.
    #[serde(serialize_with = "in_order_of_keys")]
    waiting: FxHashMap<MessageKey, HeldMessage>,
    /// By when their senders are told.
    unacknowledged: BTreeMap<(Time, MessageKey), HeldMessage>,
}

fn in_order_of_keys<S: Serializer>(
    messages: &FxHashMap<MessageKey, HeldMessage>,
    out: S,
) -> Result<S::Ok, S::Error> {
    messages.iter().collect::<BTreeMap<_, _>>().serialize(out)
}

impl HeldMessages {
    pub(super) fn len(&self) -> usize {
        self.waiting.len() + self.unacknowledged.len()
    }

    pub(super) fn next_notice(&self) -> Time {
        self.unacknowledged.first_key_value().map_or(Time::NEVER, |(&(due, _), _)| due)
    }

    /// The next sender who is told by now, with the message.
    pub(super) fn pop_notice(&mut self, now: Time) -> Option<(AgentId, HeldMessage)> {
        let ((_, key), message) =
            self.unacknowledged.first_entry().filter(|entry| entry.key().0 <= now)?.remove_entry();
        Some((key.sender, message))
    }

    pub(super) fn senders(&self) -> impl Iterator<Item = AgentId> {
        self.waiting.keys().map(|key| key.sender)
    }

    /// The agents whose names or places the waiting messages still need.
    pub(super) fn parties(&self) -> impl Iterator<Item = AgentId> {
        self.senders().chain(self.waiting.values().filter_map(HeldMessage::addressee))
    }
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Medium {
    pub held: HeldMessages,
    pub usage: Usage,
}
