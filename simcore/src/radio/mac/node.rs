//! One agent's radio.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use super::receiver::Receiver;
use crate::api::Held;
use crate::radio::by_agent::ByAgent;
use crate::values::{AgentId, Random, Time};

#[derive(Serialize, Deserialize)]
pub(super) struct Node<B> {
    pub receiver: Receiver,
    pub backoff: B,
    /// That of its latest message, keyed by its name and the message's number.
    pub random: Random,
    /// Boxed, since each frame goes through the nodes of all who hear it.
    pub sending: Option<Box<Sending>>,
}

impl<B> Node<B> {
    /// How often a try is put off depends on others far away, so the lot must not advance the stream.
    pub fn lot_at(&self, time: Time) -> u64 {
        self.random.numbered(time.as_nanos()).bits()
    }
}

/// What a node has to send.
#[derive(Serialize, Deserialize)]
pub(super) struct Sending {
    pub message: Held,
    pub progress: Progress,
    /// Those behind `message`.
    pub queue: VecDeque<Held>,
}

/// How far a message has got.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Progress {
    pub bytes_sent: usize,
    /// Of the current fragment.
    pub retries: u32,
    /// The addressee has it, so a repeat is only acknowledged.
    pub is_delivered: bool,
    /// Why the addressee did not get the last frame, if it was in range.
    pub last_loss: Option<String>,
    /// For a broadcast, those who have got all fragments so far, in the order of their ids.
    pub audience: Vec<AgentId>,
}

impl Sending {
    /// That of the current fragment.
    pub fn payload(&self, most: usize) -> usize {
        (self.message.bytes() - self.progress.bytes_sent).min(most)
    }

    pub fn is_at_last_fragment(&self, most: usize) -> bool {
        self.progress.bytes_sent + most >= self.message.bytes()
    }
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Nodes<B>(ByAgent<Node<B>>);

impl<B: Default> Nodes<B> {
    #[inline(always)]
    pub fn of(&mut self, agent: AgentId) -> &mut Node<B> {
        self.0.get_or_insert_with(agent, || Node {
            receiver: Receiver::default(),
            backoff: B::default(),
            random: Random::new(0),
            sending: None,
        })
    }

    #[inline]
    pub fn prefetch(&self, agents: impl Iterator<Item = AgentId>) {
        self.0.prefetch(agents);
    }

    /// That of a node which is known to be sending.
    pub fn sending(&mut self, agent: AgentId) -> &mut Sending {
        self.of(agent).sending.as_mut().expect("a node has events only while it has a message")
    }

    /// Forgets the agents that are gone, unless they still hear a frame.
    pub fn sweep(&mut self, is_gone: impl Fn(AgentId) -> bool) {
        self.0.sweep(|agent, node| node.receiver.hears_anything() || !is_gone(agent));
    }
}
