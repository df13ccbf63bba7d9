//! The trait that decides who receives each message, and when.

use crate::guest::ask;
use std::cell::Cell;
use std::ops::Deref;

use super::context::{Overview, View};
use super::medium::{Held, Medium, medium_of};
use super::migration::{NO_MIGRATION, SavedState};
use crate::abi::{Body, Fate, MessageKey, Row, Seat, Signal, Text, Traffic};
use crate::guest::CallHandle;
use crate::values::{AgentId, Duration, Parameters, Random, Refusal, State, Time, Vec3};

/// A radio. The implementing type is its private state.
///
/// The engine finds the possible receivers and applies faults; the model judges each [`Link`]. One that
/// [holds messages](Self::HOLDS_MESSAGES) can also make them wait for the channel.
#[allow(unused_variables)]
pub trait CommunicationModel: State {
    /// The settings that a scenario gives it.
    type Params: Parameters;

    /// Raise it when the serialised form of the state changes.
    const STATE_VERSION: u32 = 1;
    /// Makes it a model with medium access. Its `transmit` gets no links, and must [`hold`](Transmission::hold)
    /// each message. The world then has metrics of the channel and the queues.
    const HOLDS_MESSAGES: bool = false;
    /// Must be true for receivers to learn the power that the model reports.
    const MEASURES_POWER: bool = false;

    /// Makes the model, once the agents' bodies are in place.
    fn new(world: &mut Overview<Self::Params>) -> Result<Self, Refusal>;

    /// The distance beyond which no message of a sender with this sensing radius can be received.
    /// Asked once for each group.
    fn reach(&self, params: &Self::Params, sensing: f64) -> f64 {
        f64::INFINITY
    }

    /// Whether a send should also have links to the bystanders in reach, who cannot receive it but
    /// whom it may disturb. Asked once.
    fn overhears(&self, params: &Self::Params) -> bool {
        false
    }

    /// If every message in reach always arrives after this long, the engine may leave
    /// [`transmit`](Self::transmit) out, which is faster. Asked once.
    fn fixed_delay(&self, params: &Self::Params) -> Option<Duration> {
        None
    }

    /// Judges new messages, in the order of their senders' ids. A link that it leaves alone is
    /// delivered at once. It is called again for each round of replies in the same instant, and a
    /// batch of more than about 16,000 links comes in several calls.
    fn transmit(&mut self, batch: &mut Batch<Self::Params>);

    /// Whether [`arrive`](Self::arrive) should be called. Asked once.
    fn judges_arrivals(&self, params: &Self::Params) -> bool {
        false
    }

    /// Has a last chance to [`lose`](Link::lose) messages that are arriving now, such as those that
    /// a later transmission collided with.
    fn arrive(&mut self, batch: &mut Batch<Self::Params>) {}

    /// When [`wake`](Self::wake) should be called. Asked after `new` and after each call that has a batch or
    /// the medium, and the last answer holds. A time that has passed means now.
    fn next_wake(&self, params: &Self::Params) -> Option<Time> {
        None
    }

    /// Sends and judges held messages. It runs before the timers and messages of its instant.
    fn wake(&mut self, medium: &mut Medium<Self::Params>) {}

    /// Makes a state from one in a checkpoint that a lower [`STATE_VERSION`](Self::STATE_VERSION) saved.
    /// By default such a checkpoint is refused.
    fn migrate(params: &Self::Params, saved: SavedState) -> Result<Self, Refusal> {
        Err(Refusal::new(NO_MIGRATION))
    }
}

/// Messages for a model to judge. It dereferences to [`Overview`] for the parameters, the clock and
/// the space.
///
/// For messages sent in a tick, agents are found, counted and placed as they were at its start.
/// Attributes, fields and the room in a grid's cells are as the tick has left them.
pub struct Batch<'w, P> {
    world: Overview<'w, P>,
    shared: &'w TrafficHandle<'w>,
}

impl<'w, P> Batch<'w, P> {
    pub(crate) fn new(shared: &'w TrafficHandle<'w>, params: &'w P) -> Self {
        Self { world: Overview::new(shared.handle, params), shared }
    }

    /// The messages.
    pub fn messages(&self) -> impl ExactSizeIterator<Item = Transmission<'w>> + use<'w, P> {
        let shared = self.shared;
        shared.traffic.signals.get().iter().map(move |signal| Transmission { shared, signal })
    }

    /// The fate of a link that is lost for this reason.
    #[cfg(feature = "host")]
    pub(crate) fn loss(&self, reason: &'static str) -> Fate {
        self.shared.loss(reason)
    }

    /// The channel, in the `transmit` of a model that holds messages.
    pub fn medium(&self) -> Medium<'w, P> {
        Medium::new(self.shared.handle, self.params())
    }
}

impl<'w, P> Deref for Batch<'w, P> {
    type Target = Overview<'w, P>;

    fn deref(&self) -> &Self::Target {
        &self.world
    }
}

/// One message on the air.
#[derive(Clone, Copy)]
pub struct Transmission<'w> {
    shared: &'w TrafficHandle<'w>,
    signal: &'w Signal,
}

impl<'w> Transmission<'w> {
    /// Who sent it.
    #[inline]
    pub fn sender(&self) -> AgentId {
        self.shared.id(self.signal.sender)
    }

    /// As [`Station::key`](crate::Station::key).
    #[inline]
    pub fn sender_key(&self) -> u64 {
        let row = self.shared.handle.scene().rows.get()[self.signal.sender];
        self.shared.traffic.keys.get()[row.index()]
    }

    /// Where the sender is. For a message sent in a tick, both ends are where they were at its start.
    #[inline]
    pub fn position(&self) -> Vec3 {
        self.shared.body(self.signal.sender).position
    }

    /// How many messages its sender sent before it.
    #[inline]
    pub fn number(&self) -> u64 {
        self.signal.number
    }

    /// When it was sent.
    #[inline]
    pub fn sent(&self) -> Time {
        self.signal.sent
    }

    /// Its encoded length.
    #[inline]
    pub fn bytes(&self) -> usize {
        self.signal.bytes
    }

    /// False for a message to one agent.
    pub fn is_broadcast(&self) -> bool {
        self.signal.to == Signal::EVERYONE
    }

    /// False if an outage keeps it from leaving its sender. Its links are then lost whatever the
    /// model says, and the model only decides which of them count as in reach.
    pub fn is_on_air(&self) -> bool {
        self.shared.body(self.signal.sender).is_connected()
    }

    /// A link to each living agent within the model's reach. For a send that is at most the
    /// addressee, unless the model [`overhears`](CommunicationModel::overhears).
    #[inline(always)]
    pub fn links(&self) -> impl ExactSizeIterator<Item = Link<'w>> + use<'w> {
        let message = *self;
        let links = self.signal.links.range();
        let traffic = self.shared.traffic;
        let keys = traffic.keys.get();
        let key = Random::new(self.sender_key()).numbered(self.signal.number).key;
        let ends = traffic.receivers.get()[links.clone()].iter().zip(&traffic.fates.get()[links]);
        ends.map(move |(&receiver, fate)| Link { message, key, keys, receiver, fate })
    }

    /// Keeps it for later, in a model that [holds messages](CommunicationModel::HOLDS_MESSAGES).
    pub fn hold(&self) -> Held {
        let index = index_in(self.shared.traffic.signals.get(), self.signal);
        Held {
            key: MessageKey { sender: self.sender(), number: self.number() },
            bytes: self.bytes(),
            is_broadcast: self.is_broadcast(),
            addressee: medium_of(self.shared.handle).hold(index),
        }
    }
}

/// One message and one possible receiver.
pub struct Link<'w> {
    message: Transmission<'w>,
    key: u64,
    keys: &'w [u64],
    /// A row.
    receiver: Row,
    fate: &'w Cell<Fate>,
}

impl Link<'_> {
    #[inline]
    fn body(&self) -> &Body {
        &self.message.shared.handle.scene().bodies.get()[self.receiver]
    }

    /// Who would receive it.
    #[inline]
    pub fn receiver(&self) -> AgentId {
        self.message.shared.id(self.body().seat)
    }

    /// As [`Station::key`](crate::Station::key).
    #[inline]
    pub fn receiver_key(&self) -> u64 {
        self.keys[self.receiver.index()]
    }

    /// False for a bystander of a send, on whom a verdict has no effect.
    pub fn is_addressed(&self) -> bool {
        self.message.is_broadcast() || self.message.signal.to == self.body().seat
    }

    /// Where the receiver is.
    #[inline]
    pub fn position(&self) -> Vec3 {
        self.body().position
    }

    /// The distance between the two ends.
    pub fn distance(&self) -> f64 {
        View { handle: self.message.shared.handle }.distance(self.message.position(), self.position())
    }

    /// A random stream keyed by the seed, the sender, the message's number and the receiver. Each
    /// call starts it afresh.
    #[inline]
    pub fn rng(&self) -> Random {
        Random::new(self.key ^ self.receiver_key())
    }

    /// The message arrives after this long.
    #[inline]
    pub fn deliver_after(&self, delay: Duration) {
        self.fate.set(Fate::after(delay));
    }

    /// Reports the received power. It needs [`MEASURES_POWER`](CommunicationModel::MEASURES_POWER).
    #[inline]
    pub fn set_power(&self, dbm: f64) {
        let TrafficHandle { traffic, handle, .. } = *self.message.shared;
        match traffic.powers.get().get(index_in(traffic.fates.get(), self.fate)) {
            Some(power) => power.set(dbm),
            None => View { handle }.fail("only `transmit` can set a power, and only with `MEASURES_POWER`"),
        }
    }

    /// The message is lost. The reason shows in the events table, so keep it to a word or two.
    #[inline]
    pub fn lose(&self, reason: &'static str) {
        self.fate.set(self.message.shared.loss(reason));
    }

    /// Gives it one of two fates, with no branch on which.
    #[cfg(feature = "host")]
    #[inline]
    pub(crate) fn decide(&self, is_lost: bool, loss: Fate, delay: Duration) {
        self.fate.set(std::hint::select_unpredictable(is_lost, loss, Fate::after(delay)));
    }

    /// The receiver is out of reach after all. A broadcast then makes no attempt on it, and a send
    /// is lost as `out_of_range`.
    #[inline]
    pub fn out_of_reach(&self) {
        self.fate.set(Fate::OUT_OF_REACH);
    }
}

#[inline]
fn index_in<T>(items: &[T], item: &T) -> usize {
    items.element_offset(item).expect("it was taken from these")
}

/// What all the messages of a batch share.
pub(crate) struct TrafficHandle<'w> {
    handle: CallHandle<'w>,
    traffic: &'w Traffic<'w>,
    /// The reason given last, which is nearly always the next one too.
    last_loss: Cell<Option<(&'static str, Fate)>>,
}

impl<'w> TrafficHandle<'w> {
    pub fn new(handle: CallHandle<'w>, traffic: &'w Traffic<'w>) -> Self {
        Self { handle, traffic, last_loss: Cell::new(None) }
    }

    #[inline]
    fn id(&self, seat: Seat) -> AgentId {
        self.handle.scene().id(seat)
    }

    #[inline]
    fn body(&self, seat: Seat) -> &'w Body {
        self.handle.scene().seated(seat)
    }

    #[inline]
    fn loss(&self, reason: &'static str) -> Fate {
        if let Some((last, fate)) = self.last_loss.get()
            && std::ptr::eq(last, reason)
        {
            return fate;
        }
        let number = ask!(self.handle, reason(Text::of(reason)));
        let fate = Fate(Fate::LOST + u64::from(number));
        self.last_loss.set(Some((reason, fate)));
        fate
    }
}
