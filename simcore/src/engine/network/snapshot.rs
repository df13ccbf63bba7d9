//! The network as a checkpoint has it. Receivers go by seat, which is their row once restored.

use serde::{Deserialize, Serialize};

use super::Network;
use super::batch::{Delivery, MessageBatch};
use super::ledger::MessageCounts;
use super::medium::Medium;
use super::mesh::{FloodCopy, Mesh};
use super::outbox::{Outbox, OutgoingMessage};
use crate::abi::{Seat, Span};
use crate::engine::error::{Inconsistent, ensure};
use crate::engine::state::Population;
use crate::values::Time;

#[derive(Serialize, Deserialize)]
pub(crate) struct NetworkSnapshot<'a> {
    counts: MessageCounts,
    sent_by: Vec<u64>,
    batches_sent: u64,
    #[serde(borrow)]
    unsent: Vec<SavedMessage<'a>>,
    #[serde(borrow)]
    batches: Vec<SavedBatch<'a>>,
}

#[derive(Serialize, Deserialize)]
struct SavedMessage<'a> {
    sender: Seat,
    to: Seat,
    kind: u64,
    bytes: &'a [u8],
}

#[derive(Serialize, Deserialize)]
struct SavedBatch<'a> {
    number: u64,
    sent: Time,
    /// Those that are still on their way to anyone, each with its number among its sender's.
    #[serde(borrow)]
    messages: Vec<(SavedMessage<'a>, u64)>,
    deliveries: Vec<SavedDelivery>,
}

#[derive(Serialize, Deserialize)]
struct SavedDelivery {
    arrival: Time,
    message: u32,
    receivers: Vec<Seat>,
}

/// For each batch of a [`NetworkSnapshot`], what version 1 of that has no room for.
pub(crate) type SavedReceptions = Vec<SavedReception>;

#[derive(Serialize, Deserialize)]
pub(crate) struct SavedReception {
    /// For each receiver of each delivery, or none.
    powers: Vec<f64>,
    /// For each message, or none.
    copies: Vec<Option<FloodCopy>>,
}

/// The indices of the messages that are still on their way to anyone.
fn needed_messages(batch: &MessageBatch) -> Vec<usize> {
    let mut needed: Vec<usize> =
        batch.deliveries_left().iter().map(|delivery| delivery.message as usize).collect();
    needed.sort_unstable();
    needed.dedup();
    needed
}

impl SavedReception {
    fn of(batch: &MessageBatch) -> Self {
        let powers = batch
            .deliveries_left()
            .iter()
            .filter_map(|delivery| batch.powers.get(delivery.receivers.range()));
        Self {
            powers: powers.flatten().copied().collect(),
            copies: needed_messages(batch)
                .iter()
                .filter_map(|&index| batch.copies.get(index).copied())
                .collect(),
        }
    }
}

impl<'a> SavedMessage<'a> {
    fn of(outbox: &'a Outbox, message: &OutgoingMessage) -> Self {
        Self { sender: message.sender, to: message.to, kind: message.kind, bytes: outbox.bytes_of(message) }
    }

    fn add_to(&self, outbox: &mut Outbox) {
        outbox.push(self.sender, self.to, self.kind, self.bytes);
    }
}

impl<'a> SavedBatch<'a> {
    fn of(batch: &'a MessageBatch, population: &Population) -> Self {
        let needed = needed_messages(batch);
        let message = |&index: &usize| {
            (SavedMessage::of(&batch.outbox, &batch.outbox.messages[index]), batch.numbers[index])
        };
        let delivery = |delivery: &Delivery| SavedDelivery {
            arrival: delivery.arrival,
            message: needed.partition_point(|&index| index < delivery.message as usize) as u32,
            receivers: batch.receiver_seats(delivery, population).collect(),
        };
        Self {
            number: batch.number,
            sent: batch.sent,
            messages: needed.iter().map(message).collect(),
            deliveries: batch.deliveries_left().iter().map(delivery).collect(),
        }
    }

    fn restored(self, population: &Population) -> Result<MessageBatch, Inconsistent> {
        let mut batch = MessageBatch { number: self.number, sent: self.sent, ..MessageBatch::default() };
        for (message, number) in self.messages {
            ensure(population.holds(message.sender) || message.sender == OutgoingMessage::OUTSIDE)?;
            message.add_to(&mut batch.outbox);
            batch.numbers.push(number);
        }
        for SavedDelivery { arrival, message, receivers } in self.deliveries {
            ensure((message as usize) < batch.numbers.len())?;
            ensure(receivers.iter().all(|&seat| population.holds(seat)))?;
            let start = batch.receivers.len() as u32;
            batch.receivers.extend(receivers.iter().map(|&seat| population.rows[seat]));
            let receivers = Span { start, end: batch.receivers.len() as u32 };
            batch.deliveries.push(Delivery { arrival, message, receivers });
        }
        Ok(batch)
    }
}

impl Network {
    pub fn snapshot(&self, population: &Population) -> NetworkSnapshot<'_> {
        NetworkSnapshot {
            counts: self.ledger.counts,
            sent_by: self.sent_by.clone(),
            batches_sent: self.queue.sent_so_far,
            unsent: self
                .outbox
                .messages
                .iter()
                .map(|message| SavedMessage::of(&self.outbox, message))
                .collect(),
            batches: self.queue.batches.values().map(|batch| SavedBatch::of(batch, population)).collect(),
        }
    }

    pub fn restore(
        &mut self,
        snapshot: NetworkSnapshot,
        population: &Population,
    ) -> Result<(), Inconsistent> {
        self.ledger.counts = snapshot.counts;
        self.sent_by = snapshot.sent_by;
        self.queue.sent_so_far = snapshot.batches_sent;
        self.outbox.clear();
        self.queue.batches.clear();
        self.stations.keys.clear();
        for message in snapshot.unsent {
            ensure(population.holds(message.sender))?;
            ensure(population.holds(message.to) || message.to >= OutgoingMessage::OUTSIDE)?;
            message.add_to(&mut self.outbox);
        }
        for batch in snapshot.batches {
            self.queue.push(Box::new(batch.restored(population)?));
        }
        Ok(())
    }

    /// `None` if no message on its way has a power or is part of a flood.
    pub fn saved_receptions(&self) -> Option<SavedReceptions> {
        let batches = self.queue.batches.values();
        let has_any = batches.clone().any(|batch| !batch.powers.is_empty() || !batch.copies.is_empty());
        has_any.then(|| batches.map(|batch| SavedReception::of(batch)).collect())
    }

    /// Call it after the snapshot and the mesh have been restored.
    pub fn restore_receptions(&mut self, saved: SavedReceptions) -> Result<(), Inconsistent> {
        ensure(saved.len() == self.queue.batches.len())?;
        let is_known = |&copy: &FloodCopy| self.ledger.mesh.as_ref().is_some_and(|mesh| mesh.knows(copy));
        for (batch, SavedReception { powers, copies }) in self.queue.batches.values_mut().zip(saved) {
            ensure([0, batch.receivers.len()].contains(&powers.len()))?;
            ensure(copies.iter().flatten().all(is_known))?;
            batch.powers = powers;
            batch.copies = copies;
        }
        Ok(())
    }

    pub fn restore_mesh(&mut self, mesh: Mesh) {
        self.ledger.mesh = Some(Box::new(mesh));
        self.note_next_duty();
    }

    /// The model must be one that holds messages.
    pub fn restore_medium(
        &mut self,
        medium: Medium,
        next_wake: Time,
        population: &Population,
    ) -> Result<(), Inconsistent> {
        ensure(medium.held.senders().all(|sender| population.seat_of(sender).is_some()))?;
        self.medium = Some(Box::new(medium));
        self.links.next_wake.set(next_wake);
        self.note_next_duty();
        Ok(())
    }
}
