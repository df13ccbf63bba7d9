//! Takes the messages that are due off the queue, and decides which of them get through.

use super::batch::MessageBatch;
use super::ledger::Attempt;
use super::loss::Loss;
use super::mesh::Mesh;
use super::outbox::OutgoingMessage;
use super::{Network, Surroundings};
use crate::abi::{Address, Content, Envelope, Fate, Hook, Row, Seat, Span};
use crate::engine::error::RunError;
use crate::engine::state::{Population, WorldState};
use crate::plugin::{ComponentStorage, MessageType};
use crate::values::{AgentId, Time};

/// A message that is due, for some of its receivers.
#[derive(Clone, Copy)]
struct Due {
    batch: u32,
    message: u32,
    /// In its batch's receivers; narrowed to those who get it.
    receivers: Span,
}

/// The messages of one round, in the order of send time, sender and sending.
#[derive(Default)]
pub(crate) struct Arrivals {
    #[expect(clippy::vec_box, reason = "they come from the queue and go back to it")]
    batches: Vec<Box<MessageBatch>>,
    due: Vec<Due>,
    pub envelopes: Vec<Envelope>,
    /// One for each message, or none outside a mesh.
    pub hops: Vec<u32>,
    /// Whether it is one batch, all of which gets through.
    is_whole: bool,
}

impl Arrivals {
    /// The rows that receive each message.
    pub fn receivers(&self) -> impl Iterator<Item = &[Row]> + Clone {
        self.due.iter().map(|due| &self.batches[due.batch as usize].receivers[due.receivers.range()])
    }

    /// The receivers of the round's one message and their powers, if there is but one.
    pub fn only_message(&self) -> Option<(&[Row], &[f64])> {
        let [Due { batch, receivers, .. }] = self.due[..] else { return None };
        let batch = &self.batches[batch as usize];
        Some((&batch.receivers[receivers.range()], batch.powers.get(receivers.range()).unwrap_or_default()))
    }

    /// If the round is one [mutual](MessageBatch::is_mutual) batch: all its receivers, and for each
    /// message the sender and where its own lie among those.
    pub fn as_mutual(&self) -> Option<(&[Row], impl Iterator<Item = (Seat, Span)>)> {
        let [batch] = &self.batches[..] else { return None };
        let sent = |due: &Due| (batch.outbox.messages[due.message as usize].sender, due.receivers);
        (self.is_whole && batch.is_mutual).then(|| (&batch.receivers[..], self.due.iter().map(sent)))
    }

    pub fn has_powers(&self) -> bool {
        self.batches.iter().any(|batch| !batch.powers.is_empty())
    }

    /// The power at each of those rows, or none for a message that has none.
    pub fn powers(&self) -> impl Iterator<Item = Option<&[f64]>> {
        self.due.iter().map(|due| self.batches[due.batch as usize].powers.get(due.receivers.range()))
    }

    /// The same rows, in whatever order and pieces are quickest to go through.
    pub fn for_each_row(&self, mut visit: impl FnMut(Row)) {
        match &self.batches[..] {
            [batch] if self.is_whole => batch.receivers.iter().for_each(|&row| visit(row)),
            _ => self.receivers().flatten().for_each(|&row| visit(row)),
        }
    }

    /// The messages as each type decodes them, for the types that any of them has.
    pub fn contents(&self) -> Vec<(MessageType, Vec<Option<Content<'_>>>)> {
        let mut contents: Vec<(MessageType, Vec<_>)> = Vec::new();
        for &(message_type, _) in self.batches.iter().flat_map(|batch| &batch.decoded) {
            if !contents.iter().any(|(known, _)| *known == message_type) {
                let content = |due: &Due| {
                    self.batches[due.batch as usize].decoded_as(message_type)?.content(due.message as usize)
                };
                contents.push((message_type, self.due.iter().map(content).collect()));
            }
        }
        contents
    }

    fn add_due_of(&mut self, mut batch: Box<MessageBatch>, now: Time) {
        let index = self.batches.len() as u32;
        let deliveries = batch.deliveries_left().iter().take_while(|delivery| delivery.arrival <= now);
        let before = self.due.len();
        self.due.extend(deliveries.map(|delivery| Due {
            batch: index,
            message: delivery.message,
            receivers: delivery.receivers,
        }));
        batch.deliveries_done += self.due.len() - before;
        self.batches.push(batch);
    }

    fn message(&self, due: &Due) -> (&MessageBatch, &OutgoingMessage, u64) {
        let batch = &self.batches[due.batch as usize];
        (batch, &batch.outbox.messages[due.message as usize], batch.numbers[due.message as usize])
    }
}

impl Network {
    /// Fills `arrivals`, which must be empty, with what gets through now.
    pub fn receive(
        &mut self,
        mut around: Surroundings,
        roles: &[Vec<ComponentStorage>],
        arrivals: &mut Arrivals,
    ) -> Result<(), RunError> {
        self.take_due(around.state, roles, arrivals)?;
        if self.links.judges_arrivals || self.mesh().is_some() {
            self.stations.add_keys(around.state.population());
        }
        if self.links.judges_arrivals {
            self.ask_about_arrivals(around.state, arrivals)?;
        }
        let population = around.state.population();
        let is_mesh = self.ledger.mesh.is_some();
        let may_lose = is_mesh
            || self.links.judges_arrivals
            || !around.faults.has_no_faults()
            || population.holds_any_dead();
        arrivals.is_whole = !may_lose
            && matches!(&arrivals.batches[..], [batch] if batch.deliveries.len() == arrivals.due.len());
        let mut first_verdict = 0;
        for due in &mut arrivals.due {
            let batch = &mut arrivals.batches[due.batch as usize];
            let message = batch.outbox.messages[due.message as usize];
            let mut sender = message.sender;
            if may_lose {
                let was_judged = self.links.judges_arrivals && sender != OutgoingMessage::OUTSIDE;
                let links = due.receivers.len();
                self.keep_those_who_get_it(&mut around, batch, due, was_judged.then_some(first_verdict));
                first_verdict += if was_judged { links } else { 0 };
            }
            let envelope = self.envelope(population, batch, due.message as usize);
            if is_mesh {
                sender = population.seat_of(envelope.sender).unwrap_or(OutgoingMessage::OUTSIDE);
                arrivals.hops.push(batch.copy_of(due.message as usize).map_or(1, |copy| copy.hop));
            }
            self.ledger.deliver(&mut around, sender, &batch.receivers[due.receivers.range()]);
            self.ledger.delivered_bytes += (message.len() * due.receivers.len()) as u64;
            arrivals.envelopes.push(envelope);
        }
        self.settle(&mut around);
        Ok(())
    }

    /// Narrows a message's receivers. `first_verdict` is where the model's fates for them begin, if it has judged them.
    fn keep_those_who_get_it(
        &mut self,
        around: &mut Surroundings,
        batch: &mut MessageBatch,
        due: &mut Due,
        first_verdict: Option<usize>,
    ) {
        let population = around.state.population();
        let now = around.state.clock().now();
        let sender = batch.outbox.messages[due.message as usize].sender;
        let copy = batch.copy_of(due.message as usize);
        let mut verdicts = first_verdict.map_or(&[][..], |first| &self.links.fates[first..]).iter();
        let mut kept = due.receivers.start as usize;
        for at in due.receivers.range() {
            let row = batch.receivers[at];
            let receiver = population.bodies[row].seat;
            let copy = copy.map(|copy| (copy, population.id(receiver)));
            let judged = verdicts.next().and_then(judged_loss);
            if let Some(loss) = around.loss_on_arrival(sender, receiver).or(judged) {
                let reason = || loss.reason(self.links.model.reasons());
                self.ledger.lose(around, Attempt { sender, receiver, copy }, reason);
                continue;
            }
            if let Some(((copy, id), mesh)) = copy.zip(self.ledger.mesh.as_mut())
                && !mesh.receive_copy(copy, id, self.stations.keys[row.index()], now)
            {
                continue;
            }
            batch.receivers[kept] = row;
            if !batch.powers.is_empty() {
                batch.powers[kept] = batch.powers[at];
            }
            kept += 1;
        }
        due.receivers.end = kept as u32;
    }

    #[inline]
    fn envelope(&self, population: &Population, batch: &MessageBatch, message: usize) -> Envelope {
        if let Some((copy, mesh)) = batch.copy_of(message).zip(self.mesh()) {
            return mesh.envelope(copy);
        }
        let sender = batch.outbox.messages[message].sender;
        let sender =
            if sender == OutgoingMessage::OUTSIDE { AgentId::OUTSIDE } else { population.id(sender) };
        Envelope { sender, sent: batch.sent }
    }

    /// Fills `arrivals`, which must be empty, with the sends whose senders are now told that no acknowledgement came.
    pub fn receive_unacknowledged(
        &mut self,
        state: &WorldState,
        roles: &[Vec<ComponentStorage>],
        arrivals: &mut Arrivals,
    ) -> Result<(), RunError> {
        let now = state.clock().now();
        let population = state.population();
        let mut batch = self.queue.new_batch(now);
        while let Some((sender, message)) =
            self.medium.as_mut().and_then(|medium| medium.held.pop_notice(now))
        {
            let Some(seat) = population.living_seat(sender) else { continue };
            let index = batch.outbox.messages.len() as u32;
            batch.outbox.push(seat, seat, message.kind, &message.bytes);
            batch.receivers.push(population.rows[seat]);
            batch.close_delivery(index, now);
            let addressee = message.addressee().unwrap_or(AgentId(Address::BY_NAME));
            arrivals.envelopes.push(Envelope { sender: addressee, sent: message.sent });
        }
        decode(&mut batch, roles, state)?;
        arrivals.is_whole = true;
        arrivals.add_due_of(batch, now);
        self.note_next_duty();
        Ok(())
    }

    /// Empties `arrivals` once its round is over.
    pub fn finish(&mut self, arrivals: &mut Arrivals) {
        arrivals.batches.drain(..).for_each(|batch| self.queue.push(batch));
        arrivals.due.clear();
        arrivals.envelopes.clear();
        arrivals.hops.clear();
    }

    fn take_due(
        &mut self,
        state: &WorldState,
        roles: &[Vec<ComponentStorage>],
        arrivals: &mut Arrivals,
    ) -> Result<(), RunError> {
        let now = state.clock().now();
        while let Some(mut batch) = self.queue.pop_due(now) {
            if batch.deliveries_done == 0 {
                decode(&mut batch, roles, state)?;
            }
            arrivals.add_due_of(batch, now);
        }
        // Batches mostly come in the order of their send times, but one instant can send several.
        if self.mesh().is_some() || !arrivals.batches.is_sorted_by(|a, b| a.sent < b.sent) {
            let batches = &arrivals.batches;
            arrivals.due.sort_by_cached_key(|due| {
                let batch = &batches[due.batch as usize];
                let message = due.message as usize;
                let Envelope { sender, sent } = self.envelope(state.population(), batch, message);
                let copy = batch.copy_of(message);
                (sent, sender, copy.map(Mesh::order), batch.numbers[message])
            });
        }
        Ok(())
    }

    fn ask_about_arrivals(&mut self, state: &WorldState, arrivals: &Arrivals) -> Result<(), RunError> {
        self.links.clear_links();
        for (due, receivers) in arrivals.due.iter().zip(arrivals.receivers()) {
            let (batch, message, number) = arrivals.message(due);
            if message.sender != OutgoingMessage::OUTSIDE {
                self.links.receivers.extend_from_slice(receivers);
                self.links.close_signal(message, number, batch.sent);
            }
        }
        self.links.judge(state, Hook::ARRIVE, &self.stations.keys, None)
    }
}

fn judged_loss(&fate: &Fate) -> Option<Loss> {
    match fate {
        Fate::OUT_OF_REACH => Some(Loss::OutOfRange),
        Fate(code) => (code >= Fate::LOST).then_some(Loss::Judged(code as u32)),
    }
}

/// Decodes a batch once for each type that a role speaks.
fn decode(
    batch: &mut MessageBatch,
    roles: &[Vec<ComponentStorage>],
    state: &WorldState,
) -> Result<(), RunError> {
    for role in roles.iter().flatten() {
        if batch.decoded_as(role.message_type()).is_none() {
            batch
                .decode_as(role.message_type())
                .map_err(|(sender, why)| undecodable(role, state, sender, &why))?;
        }
    }
    Ok(())
}

fn undecodable(role: &ComponentStorage, state: &WorldState, sender: Seat, why: &str) -> RunError {
    let name = &role.description().message;
    let sender = state.population().culprits([sender].into_iter());
    let message = format!(
        "it cannot decode a `{name}` message from {sender} ({why}); do two message types share that name?"
    );
    RunError::Failed { component: role.name().into(), agent: None, at: state.clock().into(), message }
}
