//! The engine's side of one call into a model that holds messages.

use std::sync::Arc;

use super::{Audience, HeldMessage, Medium};
use crate::abi::{Address, Body, FrameFacts, FrameKind, MessageKey, NO_SEAT, Row, Seat};
use crate::engine::network::Surroundings;
use crate::engine::network::batch::MessageBatch;
use crate::engine::network::ledger::{Attempt, Ledger};
use crate::engine::network::loss::Loss;
use crate::engine::network::outbox::OutgoingMessage;
use crate::engine::network::queue::BatchQueue;
use crate::engine::network::stations::Stations;
use crate::engine::state::WorldState;
use crate::values::{AgentId, Duration, Station};

/// What the calls of one world reuse.
#[derive(Default)]
pub(in crate::engine::network) struct MediumBuffers {
    rows: Vec<Row>,
    in_reach: Vec<Station>,
    /// For each new message of the last call, whether the model has held it.
    pub is_held: Vec<bool>,
}

pub(crate) struct MediumCall<'a> {
    parts: MediumParts<'a>,
    /// Nothing can keep any frame from anyone.
    is_faultless: bool,
    /// The message that had the last verdict. Its next ones nearly always follow.
    judged: Option<Judged>,
    /// What the model has done wrong.
    mistake: Option<String>,
}

pub(in crate::engine::network) struct MediumParts<'a> {
    pub around: Surroundings<'a>,
    pub medium: &'a mut Medium,
    pub buffers: &'a mut MediumBuffers,
    pub stations: &'a Stations,
    pub queue: &'a mut BatchQueue,
    pub ledger: &'a mut Ledger,
    pub measures_power: bool,
    /// In `transmit`, the batch and the index of its first message in this call.
    pub new_messages: Option<(&'a MessageBatch, usize)>,
}

/// A held message, taken out while it gets verdicts.
struct Judged {
    key: MessageKey,
    sender: Seat,
    message: HeldMessage,
    /// Its deliveries, once it has any.
    batch: Option<MessageBatch>,
}

impl<'a> MediumCall<'a> {
    pub(in crate::engine::network) fn new(parts: MediumParts<'a>) -> Self {
        let Surroundings { state, faults, .. } = &parts.around;
        let is_faultless =
            faults.has_no_faults() && !state.population().holds_any_dead() && !state.hardware().has_batteries;
        Self { parts, is_faultless, judged: None, mistake: None }
    }

    /// Queues the last deliveries, and returns what the model has done wrong.
    pub(in crate::engine::network) fn finish(mut self) -> Option<String> {
        self.put_back();
        self.mistake
    }

    #[cold]
    pub fn report_panic(&mut self, message: &str) {
        self.note_mistake(&format!("the space or the engine panicked: {message}"));
    }

    #[cold]
    fn note_mistake(&mut self, mistake: &str) {
        self.mistake.get_or_insert_with(|| mistake.into());
    }

    fn state(&self) -> &'a WorldState {
        self.parts.around.state
    }

    #[inline]
    fn seat(&self, agent: AgentId) -> Seat {
        let none = if agent == AgentId::OUTSIDE { OutgoingMessage::OUTSIDE } else { NO_SEAT };
        self.state().population().seat_of(agent).unwrap_or(none)
    }
}

/// Who can hear whom.
impl MediumCall<'_> {
    /// Whether the dead are still held must not show, and one with held messages always is.
    fn row_of(&self, agent: AgentId) -> Option<Row> {
        let population = self.state().population();
        let is_known =
            |&seat: &Seat| population.body(seat).is_alive() || self.parts.medium.usage.queued(seat) > 0;
        population.seat_of(agent).filter(is_known).map(|seat| population.rows[seat])
    }

    pub fn station(&self, agent: AgentId) -> Option<Station> {
        self.row_of(agent).map(|row| station_in(self.state(), self.parts.stations, row, 0.0))
    }

    pub fn in_reach(&mut self, agent: AgentId) -> &[Station] {
        let state = self.state();
        let own_row = self.row_of(agent);
        let stations = self.parts.stations;
        let MediumBuffers { rows, in_reach, .. } = &mut *self.parts.buffers;
        rows.clear();
        in_reach.clear();
        if let Some(own_row) = own_row {
            stations.add_rows_in_reach(state, own_row, rows);
            let bodies = state.on_air();
            let distance = |row: Row| state.space().distance(bodies[own_row].position, bodies[row].position);
            in_reach.extend(rows.iter().map(|&row| station_in(state, stations, row, distance(row))));
        }
        in_reach
    }

    #[inline]
    pub fn fault_between(&mut self, sender: AgentId, receiver: AgentId) -> Option<Loss> {
        self.fault_between_seats(self.seat(sender), self.seat(receiver))
    }

    #[inline]
    fn fault_between_seats(&mut self, sender: Seat, receiver: Seat) -> Option<Loss> {
        if self.is_faultless && self.state().population().holds(sender.max(receiver)) {
            return None;
        }
        self.parts.around.loss_on_air(sender, receiver)
    }

    pub fn send_frame(&mut self, frame: &FrameFacts) {
        let population = self.state().population();
        let now = self.state().clock().now();
        let end = now + frame.airtime;
        if frame.kind != FrameKind::CONTROL {
            let Some(Judged { message, .. }) = self.take_out(frame.message) else { return };
            if !std::mem::replace(&mut message.has_been_on_air, true) {
                let wait = now - message.sent;
                self.parts.medium.usage.count_wait(wait);
            }
        }
        let Some(sender) = population.living_seat(frame.message.sender) else { return };
        let usage = &mut self.parts.medium.usage;
        usage.count_frame(sender, frame.kind, end);
        usage.keep_busy(sender, now, end);
        for listener in frame.heard_by.foreign().iter().filter_map(|station| population.seat_of(station.id)) {
            usage.keep_busy(listener, now, end);
        }
    }
}

#[inline]
fn station_in(state: &WorldState, stations: &Stations, row: Row, distance: f64) -> Station {
    let body = &state.population().bodies[row];
    Station {
        id: state.population().id(body.seat),
        position: state.on_air()[row].position,
        distance,
        key: stations.keys[row.index()],
        is_running: !body.has(Body::DEAD | Body::DRAINED),
    }
}

/// Holding and releasing.
impl MediumCall<'_> {
    /// Returns the addressee, if it has one who lives.
    pub fn hold(&mut self, nth: usize) -> Option<AgentId> {
        let population = self.state().population();
        let MediumParts { medium, buffers, ledger, new_messages, .. } = &mut self.parts;
        let (Some((batch, first)), Some(is_held @ false)) = (*new_messages, buffers.is_held.get_mut(nth))
        else {
            self.note_mistake("it held a message twice, or outside `transmit`");
            return None;
        };
        *is_held = true;
        let index = first + nth;
        let outgoing = &batch.outbox.messages[index];
        let lives = population.holds(outgoing.to) && population.body(outgoing.to).is_alive();
        let addressee = lives.then(|| population.id(outgoing.to));
        let audience = match addressee {
            Some(agent) => Audience::One(agent),
            None if outgoing.to == OutgoingMessage::EVERYONE => Audience::Everyone,
            None if outgoing.address == Address::BY_NAME => Audience::Unknown,
            None if population.holds(outgoing.to) => Audience::One(population.id(outgoing.to)),
            None => Audience::One(AgentId(outgoing.address)),
        };
        let message = HeldMessage {
            audience,
            sent: batch.sent,
            kind: outgoing.kind,
            bytes: batch.outbox.bytes_of(outgoing).to_vec(),
            copy: batch.copy_of(index),
            has_been_on_air: false,
            is_in_flight: audience != Audience::Everyone,
        };
        ledger.depart(message.is_in_flight.into());
        if let Some((copy, mesh)) = message.copy.zip(ledger.mesh.as_mut()) {
            mesh.open(copy);
        }
        medium.usage.enqueue(outgoing.sender);
        let key = MessageKey { sender: population.id(outgoing.sender), number: batch.numbers[index] };
        medium.held.waiting.insert(key, message);
        addressee
    }

    /// `notice` is how long it takes until the sender is told that no acknowledgement came, if it is told.
    pub fn release(&mut self, key: MessageKey, notice: Option<Duration>) {
        self.take_out(key);
        let Some(Judged { sender, message, batch, .. }) = self.judged.take() else { return };
        self.enqueue(batch);
        if message.is_in_flight {
            let receiver = message.addressee().map_or(NO_SEAT, |agent| self.seat(agent));
            let loss = self.fault_between_seats(sender, receiver).unwrap_or(Loss::OutOfRange);
            let attempt = Attempt { sender, receiver, copy: None };
            self.parts.ledger.lose(&mut self.parts.around, attempt, || loss.name().into());
        }
        if let Some((copy, mesh)) = message.copy.zip(self.parts.ledger.mesh.as_mut()) {
            mesh.close(copy);
        }
        self.parts.medium.usage.dequeue(sender);
        if let Some(after) = notice.filter(|_| message.audience != Audience::Everyone) {
            let due = self.state().clock().now() + after;
            self.parts.medium.held.unacknowledged.insert((due, key), message);
        }
    }

    #[inline]
    fn take_out(&mut self, key: MessageKey) -> Option<&mut Judged> {
        if self.judged.as_ref().is_none_or(|judged| judged.key != key) {
            self.take_out_another(key);
        }
        self.judged.as_mut()
    }

    fn take_out_another(&mut self, key: MessageKey) {
        self.put_back();
        match self.parts.medium.held.waiting.remove(&key) {
            Some(message) => {
                self.judged = Some(Judged { key, sender: self.seat(key.sender), message, batch: None })
            }
            None => self.note_mistake("it used a message that it does not hold"),
        }
    }

    fn put_back(&mut self) {
        if let Some(Judged { key, message, batch, .. }) = self.judged.take() {
            self.parts.medium.held.waiting.insert(key, message);
            self.enqueue(batch);
        }
    }

    fn enqueue(&mut self, batch: Option<MessageBatch>) {
        if let Some(mut batch) = batch {
            batch.deliveries.sort_by_key(|delivery| delivery.arrival);
            self.parts.queue.push(batch);
        }
    }
}

/// Verdicts.
impl MediumCall<'_> {
    /// `None` if the verdict has no effect.
    #[inline]
    fn begin_attempt(&mut self, key: MessageKey, receiver: AgentId) -> Option<Attempt> {
        let population = self.state().population();
        let seat = self.seat(receiver);
        let Judged { sender, message, .. } = self.take_out(key)?;
        let is_addressed = match message.audience {
            Audience::Everyone => message.copy.is_none() || population.holds(seat),
            audience => audience == Audience::One(receiver),
        };
        if !is_addressed {
            return None;
        }
        let attempt = Attempt { sender: *sender, receiver: seat, copy: message.copy };
        if !std::mem::take(&mut message.is_in_flight) {
            self.parts.ledger.begin(population, attempt);
        }
        Some(attempt)
    }

    #[inline]
    pub fn lose(&mut self, key: MessageKey, receiver: AgentId, reason: impl FnOnce() -> Arc<str>) {
        if let Some(attempt) = self.begin_attempt(key, receiver) {
            self.parts.ledger.lose(&mut self.parts.around, attempt, reason);
        }
    }

    #[inline]
    pub fn deliver(&mut self, key: MessageKey, receiver: AgentId, after: Duration, power_dbm: f64) {
        let Some(attempt) = self.begin_attempt(key, receiver) else { return };
        if let Some(loss) = self.fault_between_seats(attempt.sender, attempt.receiver) {
            return self.parts.ledger.lose(&mut self.parts.around, attempt, || loss.name().into());
        }
        if !self.parts.measures_power && !power_dbm.is_nan() {
            self.note_mistake("it gave a power, which needs `MEASURES_POWER`");
        }
        let state = self.state();
        let Some(Judged { sender, message, batch, .. }) = &mut self.judged else { return };
        let batch = batch.get_or_insert_with(|| {
            let mut batch = self.parts.queue.new_batch(message.sent);
            let to = if message.audience == Audience::Everyone {
                OutgoingMessage::EVERYONE
            } else {
                attempt.receiver
            };
            batch.outbox.push(*sender, to, message.kind, &message.bytes);
            batch.numbers.push(key.number);
            batch.copies.extend(message.copy.map(Some));
            batch
        });
        batch.receivers.push(state.population().rows[attempt.receiver]);
        if self.parts.measures_power {
            batch.powers.push(power_dbm);
        }
        batch.close_delivery(0, state.clock().now() + after);
    }
}
