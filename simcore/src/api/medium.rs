//! What a communication model needs for medium access: messages that wait, and frames that it sends later.

use std::ops::Deref;

use serde::{Deserialize, Serialize};

use super::context::Overview;
use crate::abi::{FrameFacts, FrameKind, MessageKey, Recipient, Slice};
use crate::guest::{CallHandle, MediumHandle};
use crate::values::{AgentId, Duration, Station};

/// A message that the engine keeps until the model [releases](Medium::release) it. It belongs in the model's state.
#[derive(Debug, Serialize, Deserialize)]
#[must_use = "a message that is never released waits for good"]
pub struct Held {
    pub(super) key: MessageKey,
    pub(super) bytes: usize,
    pub(super) is_broadcast: bool,
    pub(super) addressee: Option<AgentId>,
}

impl Held {
    /// Who sent it.
    pub fn sender(&self) -> AgentId {
        self.key.sender
    }

    /// How many messages its sender sent before it.
    pub fn number(&self) -> u64 {
        self.key.number
    }

    /// Its encoded length.
    pub fn bytes(&self) -> usize {
        self.bytes
    }

    /// False for a message to one agent.
    pub fn is_broadcast(&self) -> bool {
        self.is_broadcast
    }

    /// Who a send is for, unless that agent was dead already.
    pub fn addressee(&self) -> Option<AgentId> {
        self.addressee
    }
}

/// The channel, for a model that [holds messages](crate::CommunicationModel::HOLDS_MESSAGES). It dereferences
/// to [`Overview`] for the parameters, the clock and the space.
#[doc(alias = "MAC", alias = "channel")]
pub struct Medium<'w, P> {
    world: Overview<'w, P>,
    host: MediumHandle<'w>,
}

impl<'w, P> Deref for Medium<'w, P> {
    type Target = Overview<'w, P>;

    fn deref(&self) -> &Self::Target {
        &self.world
    }
}

/// Who can hear whom.
impl<'w, P> Medium<'w, P> {
    pub(crate) fn new(handle: CallHandle<'w>, params: &'w P) -> Self {
        Self { world: Overview::new(handle, params), host: medium_of(handle) }
    }

    /// An agent that lives, or that has died and left held messages.
    pub fn station(&self, agent: AgentId) -> Option<Station> {
        self.host.station(agent)
    }

    /// The living within the model's [`reach`](crate::CommunicationModel::reach) of a station, where they are now.
    pub fn in_reach(&self, sender: AgentId) -> Vec<Station> {
        self.host.in_reach(sender)
    }

    /// The reason why a fault, a death or an empty battery keeps frames from crossing now, if one does.
    /// [`deliver`](Self::deliver) allows for them by itself, so only carrier sense and acknowledgements need this.
    #[inline]
    pub fn fault_between(&self, sender: AgentId, receiver: AgentId) -> Option<&'static str> {
        self.host.fault_between(sender, receiver)
    }
}

/// Frames. They show in the metrics and the viewer, and decide nothing.
impl<P> Medium<'_, P> {
    /// The message, or a fragment of it, is on the air from now on, and keeps these stations' channel busy.
    pub fn send(&self, message: &Held, airtime: Duration, heard_by: &[Station]) {
        self.send_frame(message.key, FrameKind::DATA, airtime, heard_by);
    }

    /// The same for a retry.
    pub fn resend(&self, message: &Held, airtime: Duration, heard_by: &[Station]) {
        self.send_frame(message.key, FrameKind::RETRY, airtime, heard_by);
    }

    /// The same for a frame with no message in it, such as an acknowledgement.
    pub fn send_control(&self, sender: AgentId, airtime: Duration, heard_by: &[Station]) {
        self.send_frame(MessageKey { sender, number: 0 }, FrameKind::CONTROL, airtime, heard_by);
    }

    fn send_frame(&self, message: MessageKey, kind: FrameKind, airtime: Duration, heard_by: &[Station]) {
        self.host.send_frame(&FrameFacts { message, kind, airtime, heard_by: Slice::new(heard_by) });
    }
}

/// Verdicts. Each is one attempted delivery, so give one for each receiver. One on a bystander of a send has no effect.
impl<P> Medium<'_, P> {
    /// The message arrives at these agents after this long, unless a fault is in its way. Each may have a power,
    /// which needs [`MEASURES_POWER`](crate::CommunicationModel::MEASURES_POWER).
    #[inline]
    pub fn deliver(
        &self,
        message: &Held,
        to: impl IntoIterator<Item = (AgentId, Option<f64>)>,
        after: Duration,
    ) {
        let recipient =
            |(id, power): (_, Option<f64>)| Recipient { id, power_dbm: power.unwrap_or(f64::NAN) };
        self.host.deliver(message.key, after, &to.into_iter().map(recipient).collect::<Vec<_>>());
    }

    /// The message is lost for these agents. The reason shows in the events table.
    pub fn lose(&self, message: &Held, to: &[AgentId], reason: &str) {
        self.host.lose(message.key, reason, to);
    }

    /// The model is done with the message. A send that has had no verdict is lost as `out_of_range`, or for
    /// the fault that is in its way.
    pub fn release(&self, message: Held) {
        self.host.release(message.key);
    }

    /// Releases the message. If it is a send, its sender's
    /// [`on_unacknowledged`](crate::Agent::on_unacknowledged) is called after this long.
    pub fn give_up(&self, message: Held, after: Duration) {
        self.host.give_up(message.key, after);
    }
}

pub(super) fn medium_of(handle: CallHandle<'_>) -> MediumHandle<'_> {
    let refuse = || {
        crate::guest::give_up(
            "only `transmit` and `wake` have the medium, and only with `HOLDS_MESSAGES`".into(),
        )
    };
    MediumHandle(handle.call.cues.medium.unwrap_or_else(refuse))
}
