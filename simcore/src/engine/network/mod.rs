//! Carries messages from those who send them to the inboxes of those who receive them.

mod batch;
mod delivery;
mod dispatch;
mod duties;
mod inboxes;
mod ledger;
mod link_model;
mod loss;
mod medium;
mod mesh;
mod outbox;
mod queue;
mod snapshot;
mod stations;

use batch::MessageBatch;
pub(crate) use delivery::Arrivals;
pub(crate) use inboxes::Inboxes;
use ledger::Ledger;
pub use ledger::MessageCounts;
use link_model::LinkModel;
use medium::MediumBuffers;
pub(crate) use medium::{Medium, MediumCall, Usage};
pub(crate) use mesh::Mesh;
use outbox::OutboxSorter;
pub(crate) use outbox::{Outbox, OutgoingMessage};
use queue::BatchQueue;
use stations::Stations;

use super::execute::{Failure, Singleton};
use super::faults::Faults;
use super::state::{Population, WorldState};
use crate::abi::{NO_SEAT, Row, Seat};
use crate::engine::observe::events::EventLog;
use crate::plugin::Flooding;
use crate::values::{Duration, GroupId, Random, Time};

/// What the network reads and writes beyond its own state.
pub(crate) struct Surroundings<'a> {
    pub state: &'a WorldState,
    pub faults: &'a mut Faults,
    pub event_log: &'a mut EventLog,
}

pub(crate) struct Network {
    /// What has been sent and has not gone out yet.
    pub outbox: Outbox,
    links: LinkModel,
    stations: Stations,
    /// How many messages each seat has sent or relayed; filled only once messages are sent.
    sent_by: Vec<u64>,
    queue: BatchQueue,
    ledger: Ledger,
    /// There is one if the model holds messages.
    medium: Option<Box<Medium>>,
    medium_buffers: MediumBuffers,
    /// Those of the mesh and the medium, which every instant asks for.
    next_relay: Time,
    next_notice: Time,
    sorter: OutboxSorter,
}

impl Network {
    pub fn new(
        model: Singleton,
        flooding: Flooding,
        random: Random,
        state: &mut WorldState,
    ) -> Result<Self, Failure> {
        let (mut links, reach) = LinkModel::new(model, state)?;
        let mesh = (flooding.hops > 1).then(|| Box::new(Mesh::new(flooding)));
        links.fixed = links.fixed.filter(|_| mesh.is_none());
        state.describe_radio(reach.iter().map(|radius| radius.length).collect(), links.fixed.is_some());
        Ok(Self {
            outbox: Outbox::default(),
            medium: links.holds_messages.then(Box::default),
            links,
            stations: Stations::new(reach, random),
            sent_by: Vec::new(),
            queue: BatchQueue::default(),
            ledger: Ledger { mesh, ..Ledger::default() },
            medium_buffers: MediumBuffers::default(),
            next_relay: Time::NEVER,
            next_notice: Time::NEVER,
            sorter: OutboxSorter::default(),
        })
    }

    pub fn model(&self) -> &Singleton {
        &self.links.model
    }

    pub fn model_mut(&mut self) -> &mut Singleton {
        &mut self.links.model
    }

    pub fn reach_of(&self, group: GroupId) -> f64 {
        self.stations.reach[group.index()].length
    }

    pub fn counts(&self) -> MessageCounts {
        self.ledger.counts
    }

    pub fn delivered_bytes(&self) -> u64 {
        self.ledger.delivered_bytes
    }

    pub fn sent_by(&self, seat: Seat) -> u64 {
        self.sent_by.get(seat.index()).copied().unwrap_or(0)
    }

    pub fn medium(&self) -> Option<&Medium> {
        self.medium.as_deref()
    }

    pub fn mesh(&self) -> Option<&Mesh> {
        self.ledger.mesh.as_deref()
    }

    #[inline]
    pub fn next_arrival(&self) -> Time {
        self.queue.next_arrival()
    }

    /// When the next message arrives or is relayed, or the next sender is told that no acknowledgement came.
    #[inline]
    pub fn next_message(&self) -> Time {
        self.next_arrival().min(self.next_relay).min(self.next_notice)
    }

    /// Call it as an instant begins.
    #[inline]
    pub fn count_time_until(&mut self, now: Time, population: &Population) {
        if let Some(medium) = &mut self.medium {
            medium.usage.count_time_until(now, population);
        }
    }

    /// The batches with deliveries left, in the order in which they went out.
    pub fn in_flight(&self) -> Vec<&MessageBatch> {
        let mut batches: Vec<&MessageBatch> = self.queue.batches.values().map(Box::as_ref).collect();
        batches.sort_by_key(|batch| batch.number);
        batches
    }

    /// Queues a message from outside the world, which no communication model judges.
    pub fn inject(&mut self, state: &WorldState, to: Seat, kind: u64, bytes: &[u8], after: Duration) {
        let now = state.clock().now();
        let mut batch = self.queue.new_batch(now);
        batch.outbox.push(OutgoingMessage::OUTSIDE, to, kind, bytes);
        batch.numbers.push(batch.number);
        batch.receivers.push(state.population().rows[to]);
        batch.close_delivery(0, now + after);
        self.ledger.counts.sent += 1;
        self.ledger.depart(1);
        self.queue.push(batch);
    }
}

/// When agents change their seats or rows.
impl Network {
    /// Marks the seats that messages still need.
    pub fn pin(&self, population: &Population, pinned: &mut [bool]) {
        let mut pin = |seat: Seat| {
            if population.holds(seat) {
                pinned[seat.index()] = true;
            }
        };
        for message in &self.outbox.messages {
            pin(message.sender);
            pin(message.to);
        }
        for batch in self.queue.batches.values() {
            for delivery in batch.deliveries_left() {
                pin(batch.message_of(delivery).sender);
                batch.receiver_seats(delivery, population).for_each(&mut pin);
            }
        }
        let held = self.medium.iter().flat_map(|medium| medium.held.parties());
        let flooded = self.ledger.mesh.iter().flat_map(|mesh| mesh.parties());
        held.chain(flooded).filter_map(|agent| population.seat_of(agent)).for_each(&mut pin);
        self.medium.iter().flat_map(|medium| medium.usage.listeners()).for_each(&mut pin);
    }

    /// Follows the agents to their new seats, given for each former one.
    pub fn follow_seats(&mut self, new_seats: &[Seat]) {
        let outboxes =
            self.queue.batches.values_mut().map(|batch| &mut batch.outbox).chain([&mut self.outbox]);
        let messages = outboxes.flat_map(|outbox| &mut outbox.messages);
        for seat in messages.flat_map(|message| [&mut message.sender, &mut message.to]) {
            match new_seats.get(seat.index()) {
                Some(&NO_SEAT) => *seat = OutgoingMessage::GONE,
                Some(&new_seat) => *seat = new_seat,
                None => {}
            }
        }
        self.medium.iter_mut().for_each(|medium| medium.usage.follow_seats(new_seats));
        let mut new_seats = new_seats.iter();
        self.sent_by.retain(|_| new_seats.next() != Some(&NO_SEAT));
    }

    /// Follows the bodies to their new rows, given for each former one from `first` on.
    pub fn follow_rows(&mut self, first: Row, new_rows: &[Row], population: &Population) {
        self.outbox.forget_reach();
        for batch in self.queue.batches.values_mut() {
            for row in batch.receivers.iter_mut().filter(|row| **row >= first) {
                // A delivery that is over may name a body that has been cleared away.
                *row = new_rows.get(row.index() - first.index()).copied().unwrap_or(Row::NONE);
            }
        }
        self.stations.follow_rows(first, new_rows, population);
    }
}
