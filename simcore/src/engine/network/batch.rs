//! The messages that went out together, each stored once, with the schedule of their deliveries.

use super::mesh::FloodCopy;
use super::outbox::{Outbox, OutgoingMessage};
use crate::abi::{Row, Seat, Span};
use crate::engine::state::Population;
use crate::plugin::{MessageType, Values};
use crate::values::Time;

/// One message arriving at some receivers at one instant.
#[derive(Clone, Copy)]
pub(crate) struct Delivery {
    pub arrival: Time,
    pub message: u32,
    pub receivers: Span,
}

#[derive(Default)]
pub(crate) struct MessageBatch {
    /// How many batches went out up to this one.
    pub number: u64,
    pub sent: Time,
    /// The messages, by sender and then in the order of sending.
    pub outbox: Outbox,
    /// For each message, how many its sender sent before it.
    pub numbers: Vec<u64>,
    /// Likewise what each is in a flood, or none if none is flooded.
    pub copies: Vec<Option<FloodCopy>>,
    /// By arrival, and then by message.
    pub deliveries: Vec<Delivery>,
    pub deliveries_done: usize,
    pub receivers: Vec<Row>,
    /// One for each receiver, or none if the model measures no power.
    pub powers: Vec<f64>,
    /// Whether each agent has sent one message, and gets those of just the agents who get that one.
    pub is_mutual: bool,
    /// The messages as each message type decodes them; made when the first one arrives.
    pub decoded: Vec<(MessageType, Values)>,
}

impl MessageBatch {
    pub fn reuse(&mut self, number: u64, sent: Time) {
        self.outbox.clear();
        self.numbers.clear();
        self.deliveries.clear();
        self.receivers.clear();
        self.copies.clear();
        self.powers.clear();
        self.decoded.clear();
        self.number = number;
        self.sent = sent;
        self.deliveries_done = 0;
        self.is_mutual = false;
    }

    pub fn deliveries_left(&self) -> &[Delivery] {
        &self.deliveries[self.deliveries_done..]
    }

    #[inline]
    pub fn message_of(&self, delivery: &Delivery) -> &OutgoingMessage {
        &self.outbox.messages[delivery.message as usize]
    }

    #[inline]
    pub fn copy_of(&self, message: usize) -> Option<FloodCopy> {
        self.copies.get(message).copied().flatten()
    }

    pub fn receiver_seats(&self, delivery: &Delivery, population: &Population) -> impl Iterator<Item = Seat> {
        self.receivers[delivery.receivers.range()].iter().map(|&row| population.bodies[row].seat)
    }

    /// Adds the receivers pushed since the last call, as a delivery of their own or part of the last.
    #[inline]
    pub fn close_delivery(&mut self, message: u32, arrival: Time) {
        let end = self.receivers.len() as u32;
        match self.deliveries.last_mut() {
            Some(delivery) if (delivery.message, delivery.arrival) == (message, arrival) => {
                delivery.receivers.end = end
            }
            last => {
                let start = last.map_or(0, |delivery| delivery.receivers.end);
                if start < end {
                    self.deliveries.push(Delivery { arrival, message, receivers: Span { start, end } });
                }
            }
        }
    }

    /// Decodes the messages of one type that have a receiver. An error is a message's sender
    /// and what is wrong with the message.
    pub fn decode_as(&mut self, message_type: MessageType) -> Result<(), (Seat, String)> {
        let mut values = Values::new(message_type.table);
        for delivery in &self.deliveries {
            let index = delivery.message as usize;
            let message = self.message_of(delivery);
            if message.kind != message_type.kind {
                continue;
            }
            if values.is_empty() {
                values.extend_to(self.outbox.messages.len());
            }
            if !values.is_filled(index) {
                values.load(index, self.outbox.bytes_of(message)).map_err(|why| (message.sender, why))?;
            }
        }
        if !values.is_empty() {
            self.decoded.push((message_type, values));
        }
        Ok(())
    }

    pub fn decoded_as(&self, message_type: MessageType) -> Option<&Values> {
        self.decoded.iter().find(|(known, _)| *known == message_type).map(|(_, values)| values)
    }
}
