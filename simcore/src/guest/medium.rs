//! The host's functions for held messages, made safe.

use std::mem::MaybeUninit;

use crate::abi::{FrameFacts, MediumAccess, MessageKey, Recipient, Slice, Text};
use crate::values::{AgentId, Duration, Station};

/// The session is a raw pointer, so a handle cannot leave its thread, and its lifetime is that of the call.
#[derive(Clone, Copy)]
pub(crate) struct MediumHandle<'w>(pub &'w MediumAccess<'w>);

macro_rules! ask_medium {
    ($handle:expr, $function:ident($($argument:expr),*)) => {
        // SAFETY: the session came with this table, and each pointer leads to room for its answer.
        unsafe { ($handle.0.host.$function)($handle.0.session $(, $argument)*) }
    };
}

impl MediumHandle<'_> {
    pub fn hold(self, signal: usize) -> Option<AgentId> {
        Some(AgentId(ask_medium!(self, hold(signal)))).filter(|&addressee| addressee != AgentId::OUTSIDE)
    }

    pub fn station(self, agent: AgentId) -> Option<Station> {
        let mut station = MaybeUninit::uninit();
        let is_known = ask_medium!(self, station(agent, station.as_mut_ptr()));
        // SAFETY: the host has written it if it says so.
        is_known.then(|| unsafe { station.assume_init() })
    }

    pub fn in_reach(self, agent: AgentId) -> Vec<Station> {
        let mut stations = Slice::new(&[]);
        ask_medium!(self, in_reach(agent, &raw mut stations));
        stations.get().to_vec()
    }

    #[inline]
    pub fn fault_between(self, sender: AgentId, receiver: AgentId) -> Option<&'static str> {
        let mut name = Text::of("");
        ask_medium!(self, fault_between(sender, receiver, &raw mut name)).then(|| name.host_text())
    }

    pub fn send_frame(self, frame: &FrameFacts) {
        ask_medium!(self, send_frame(frame));
    }

    #[inline]
    pub fn deliver(self, message: MessageKey, after: Duration, to: &[Recipient]) {
        ask_medium!(self, deliver(message, after, Slice::new(to)));
    }

    pub fn lose(self, message: MessageKey, reason: &str, to: &[AgentId]) {
        ask_medium!(self, lose(message, Text::of(reason), Slice::new(to)));
    }

    pub fn release(self, message: MessageKey) {
        ask_medium!(self, release(message));
    }

    pub fn give_up(self, message: MessageKey, after: Duration) {
        ask_medium!(self, give_up(message, after));
    }
}
