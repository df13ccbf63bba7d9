//! The batches that are on their way.

use std::collections::BTreeMap;

use super::batch::MessageBatch;
use crate::values::Time;

#[derive(Default)]
pub(super) struct BatchQueue {
    /// By their next arrival, and then in the order in which they went out.
    pub batches: BTreeMap<(Time, u64), Box<MessageBatch>>,
    pub sent_so_far: u64,
    /// A delivered batch, kept for its buffers.
    spare: Option<Box<MessageBatch>>,
}

impl BatchQueue {
    #[inline]
    pub fn next_arrival(&self) -> Time {
        self.batches.first_key_value().map_or(Time::NEVER, |(&(arrival, _), _)| arrival)
    }

    pub fn new_batch(&mut self, sent: Time) -> Box<MessageBatch> {
        self.sent_so_far += 1;
        let mut batch = self.spare.take().unwrap_or_default();
        batch.reuse(self.sent_so_far, sent);
        batch
    }

    /// Takes a batch whose deliveries are in the order of their arrival.
    pub fn push(&mut self, batch: Box<MessageBatch>) {
        match batch.deliveries_left().first() {
            Some(delivery) => drop(self.batches.insert((delivery.arrival, batch.number), batch)),
            None => self.spare = Some(batch),
        }
    }

    pub fn pop_due(&mut self, now: Time) -> Option<Box<MessageBatch>> {
        self.batches.first_entry().filter(|entry| entry.key().0 <= now).map(|entry| entry.remove())
    }
}
