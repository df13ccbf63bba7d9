//! Delivers and loses held messages.

use std::cell::LazyCell;
use std::sync::Arc;

use super::call::{MediumCall, MediumParts, NOT_HELD, seat_of};
use super::{Audience, HeldMessage};
use crate::abi::{MessageKey, Recipient, Seat};
use crate::engine::network::ledger::{Attempt, Ledger};
use crate::engine::network::outbox::OutgoingMessage;
use crate::engine::observe::events::Topic;
use crate::engine::state::Population;
use crate::values::{AgentId, Duration};

impl HeldMessage {
    /// `None` if a verdict on this receiver has no effect.
    #[inline(always)]
    fn attempt(
        &mut self,
        sender: Seat,
        receiver: AgentId,
        population: &Population,
        ledger: &mut Ledger,
    ) -> Option<Attempt> {
        if ![Audience::Everyone, Audience::One(receiver)].contains(&self.audience) {
            return None;
        }
        let copy = self.copy.map(|copy| (copy, receiver));
        let attempt = Attempt { sender, receiver: seat_of(population, receiver), copy };
        if !std::mem::take(&mut self.is_in_flight) {
            ledger.begin(attempt);
        }
        Some(attempt)
    }

    fn is_plain_broadcast(&self) -> bool {
        self.audience == Audience::Everyone && self.copy.is_none()
    }
}

impl MediumCall<'_> {
    pub fn lose(&mut self, key: MessageKey, receivers: &[AgentId], reason: impl Fn() -> Arc<str>) {
        let MediumParts { around, medium, ledger, .. } = &mut self.parts;
        let population = around.state.population();
        let Some(message) = medium.held.waiting.get_mut(&key) else { return self.note_mistake(NOT_HELD) };
        if message.is_plain_broadcast() && !around.event_log.follows(Topic::Message) {
            ledger.depart(receivers.len());
            return ledger.lose_unrecorded(receivers.len());
        }
        let sender = seat_of(population, key.sender);
        let reason = LazyCell::new(reason);
        for &receiver in receivers {
            if let Some(attempt) = message.attempt(sender, receiver, population, ledger) {
                ledger.lose(around, attempt, || Arc::clone(&reason));
            }
        }
    }

    pub fn deliver(&mut self, key: MessageKey, after: Duration, recipients: &[Recipient]) {
        if self.deliveries.as_ref().is_some_and(|&(last, _)| last != key) {
            self.queue_deliveries();
        }
        if !self.parts.measures_power && recipients.iter().any(|recipient| !recipient.power_dbm.is_nan()) {
            self.note_mistake("it gave a power, which needs `MEASURES_POWER`");
        }
        let state = self.state();
        let population = state.population();
        let sender = seat_of(population, key.sender);
        let MediumParts { around, medium, ledger, queue, measures_power, .. } = &mut self.parts;
        let Some(message) = medium.held.waiting.get_mut(&key) else { return self.note_mistake(NOT_HELD) };
        let (_, batch) = self.deliveries.get_or_insert_with(|| {
            let mut batch = queue.new_batch(message.sent);
            let to =
                message.addressee().map_or(OutgoingMessage::EVERYONE, |agent| seat_of(population, agent));
            batch.outbox.push(sender, to, message.kind, &message.bytes);
            batch.numbers.push(key.number);
            batch.copies.extend(message.copy.map(Some));
            (key, batch)
        });

        // Until the dead are first cleared away, an id is a seat.
        let rows = &population.rows[..];
        let are_seats =
            population.ids.offset() == 0 && recipients.iter().all(|to| to.id.0 < rows.len() as u64);
        if self.is_faultless && message.is_plain_broadcast() && are_seats {
            ledger.depart(recipients.len());
            batch.receivers.extend(recipients.iter().map(|to| rows[to.id.0 as usize]));
            if *measures_power {
                batch.powers.extend(recipients.iter().map(|to| to.power_dbm));
            }
        } else {
            for recipient in recipients {
                let Some(attempt) = message.attempt(sender, recipient.id, population, ledger) else {
                    continue;
                };
                if let Some(loss) = around.loss_on_air(sender, attempt.receiver) {
                    ledger.lose(around, attempt, || loss.name().into());
                } else {
                    batch.receivers.push(population.rows[attempt.receiver]);
                    batch.powers.extend(measures_power.then_some(recipient.power_dbm));
                }
            }
        }
        batch.close_delivery(0, state.clock().now() + after);
    }

    pub(super) fn queue_deliveries(&mut self) {
        if let Some((_, mut batch)) = self.deliveries.take() {
            batch.deliveries.sort_by_key(|delivery| delivery.arrival);
            self.parts.queue.push(batch);
        }
    }
}
