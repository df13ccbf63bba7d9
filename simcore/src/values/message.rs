//! What agents say to each other.

use std::cell::Cell;
use std::ops::Deref;

use serde::Serialize;
use serde::de::DeserializeOwned;
use xxhash_rust::const_xxh3::xxh3_64;

use super::id::AgentId;
use super::time::Time;

/// A type that can be sent. It travels in postcard's encoding, whose length is what a radio sees.
pub trait Message: Serialize + DeserializeOwned + Send + Sync + 'static {
    /// A stable name, such as `"my_lab.bid"`. Algorithms hear each other, even from separate
    /// libraries, when their message types have the same name.
    const NAME: &'static str;
}

/// The message type of an algorithm that has nothing to say.
impl Message for () {
    const NAME: &'static str = "()";
}

/// The key by which both sides of the plugin boundary know a message type.
pub(crate) const fn kind_of(name: &str) -> u64 {
    xxh3_64(name.as_bytes())
}

/// Lends a value's bytes to `take`, without allocating. A long one that `is_needed` declines gets none.
#[inline]
pub(crate) fn encode<T>(
    value: &impl Serialize,
    is_needed: impl FnOnce() -> bool,
    take: impl FnOnce(&[u8]) -> T,
) -> postcard::Result<T> {
    thread_local!(static LONG: Cell<Vec<u8>> = const { Cell::new(Vec::new()) });
    if let Ok(bytes) = postcard::to_slice(value, &mut [0; 64]) {
        return Ok(take(bytes));
    }
    if !is_needed() {
        return Ok(take(&[]));
    }
    let mut buffer = LONG.take();
    loop {
        match postcard::to_slice(value, &mut buffer) {
            Err(postcard::Error::SerializeBufferFull) => buffer.resize(2 * buffer.len().max(1024), 0),
            encoded => {
                let taken = encoded.map(|bytes| take(bytes));
                LONG.set(buffer);
                return taken;
            }
        }
    }
}

/// A message that has arrived. It dereferences to its content, which all receivers share.
#[derive(Debug)]
#[non_exhaustive]
pub struct Received<'w, M> {
    /// What was said.
    pub content: &'w M,
    /// Who said it, or [`AgentId::OUTSIDE`].
    pub sender: AgentId,
    /// When it was sent.
    pub sent: Time,
    /// A public field would hide one of the same name in the content.
    pub(crate) reception: Reception,
}

impl<M> Received<'_, M> {
    /// How strong it was, and how many hops it took.
    #[inline]
    #[doc(alias = "RSSI", alias = "power", alias = "hops")]
    pub fn reception(&self) -> Reception {
        self.reception
    }
}

impl<M> Deref for Received<'_, M> {
    type Target = M;

    fn deref(&self) -> &M {
        self.content
    }
}

/// How a message has arrived.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Reception {
    /// The received power (RSSI) on its last hop, if the communication model has one.
    pub power_dbm: Option<f64>,
    /// 1 if it came straight from its sender, and one more for each relay.
    pub hops: u32,
}

/// A send of the agent's own for which no acknowledgement came. It may have arrived all the same.
#[derive(Debug)]
#[non_exhaustive]
pub struct Unacknowledged<'w, M> {
    /// What was said.
    pub content: &'w M,
    /// Who it was for. That is unknown only if it was sent by name to an agent that had died.
    pub to: Option<AgentId>,
    /// When it was sent.
    pub sent: Time,
}

/// A name that no agent has or ever had.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("there is no agent named `{0}`")]
pub struct UnknownAgent(pub(crate) String);
