//! The steps of one frame, from its backoff to its acknowledgement.

use super::Mac;
use super::agenda::Step;
use super::air::Frame;
use super::protocol::{Access, Exchange, Protocol};
use super::queue::station_of;
use super::verdicts::Verdicts;
use crate::api::Medium;
use crate::values::{AgentId, Duration, Time};

impl<P: Protocol> Mac<P> {
    fn schedule(&mut self, time: Time, sender: AgentId, step: Step) {
        self.agenda.add(time, self.nodes.of(sender).lot_at(time), sender, step);
    }

    pub(super) fn take_step(&mut self, medium: &Medium<P>, sender: AgentId, step: Step) {
        match step {
            Step::TryAccess => self.try_access(medium, sender),
            Step::BeginData => self.begin_data(medium, sender),
            Step::EndData(frame) => {
                if self.nodes.sending(sender).message.is_broadcast() {
                    self.end_broadcast(medium, sender, &frame);
                } else {
                    self.end_send(medium, sender, &frame);
                }
                self.air.recycle(*frame);
            }
            Step::BeginAck { from, timeout } => self.begin_ack(medium, sender, from, timeout),
            Step::EndAck { frame, timeout } => self.end_ack(medium, sender, &frame, timeout),
            Step::AckTimeout => self.retry(medium, sender),
        }
    }

    pub(super) fn contend(&mut self, medium: &Medium<P>, sender: AgentId, was_idle: bool) {
        let node = self.nodes.of(sender);
        let time = medium.params().contend(&mut node.backoff, medium.now(), was_idle, &node.random);
        self.schedule(time, sender, Step::TryAccess);
    }

    fn try_access(&mut self, medium: &Medium<P>, sender: AgentId) {
        let protocol = medium.params();
        let now = medium.now();
        let node = self.nodes.of(sender);
        match protocol.try_access(&mut node.backoff, now, node.receiver.busy_until(), &node.random) {
            Access::WaitUntil(time) => self.schedule(time, sender, Step::TryAccess),
            _ if !station_of(medium, sender).is_running => self.drop_queue(medium, sender),
            Access::Send => {
                let start = now + protocol.timing().turnaround;
                node.receiver.deafen_until(start);
                self.schedule(start, sender, Step::BeginData);
            }
            Access::GiveUp => self.give_up_message(medium, sender, Some("channel_busy")),
        }
    }

    /// Takes the next tries ahead of time for as long as they are sure to fail, which spares the engine an
    /// instant for each.
    pub(super) fn skip_hopeless_tries(&mut self, protocol: &P) {
        while let Some((time, sender)) = self.agenda.next_try() {
            let node = self.nodes.of(sender);
            let busy_until = node.receiver.busy_until();
            if protocol.must_wait(&node.backoff, time, busy_until)
                && let Access::WaitUntil(later) =
                    protocol.try_access(&mut node.backoff, time, busy_until, &node.random)
            {
                self.agenda.put_off_next(later, node.lot_at(later));
            } else {
                break;
            }
        }
    }

    fn begin_data(&mut self, medium: &Medium<P>, sender: AgentId) {
        let timing = medium.params().timing();
        let format = medium.params().data_frame(self.nodes.sending(sender).payload(timing.most_payload));
        let end = medium.now() + format.airtime;
        let node = self.nodes.of(sender);
        node.receiver.deafen_until(end + timing.turnaround);
        let key = node.random.bits();
        let (frame, heard_by) =
            self.air.begin_frame(medium, &mut self.nodes, &station_of(medium, sender), format, key);
        let sending = self.nodes.sending(sender);
        if sending.progress.retries == 0 {
            medium.send(&sending.message, format.airtime, &heard_by);
        } else {
            medium.resend(&sending.message, format.airtime, &heard_by);
        }
        self.schedule(end, sender, Step::EndData(Box::new(frame)));
    }

    /// A broadcast is an attempt on those in range of its first fragment.
    fn end_broadcast(&mut self, medium: &Medium<P>, sender: AgentId, frame: &Frame) {
        let mut verdicts = self.air.end_frame(medium, &mut self.nodes, frame, Duration::ZERO);
        let sending = self.nodes.sending(sender);
        if sending.progress.bytes_sent > 0 {
            verdicts.narrow_to(&sending.progress.audience, |receiver| {
                medium.fault_between(sender, receiver).unwrap_or("out_of_range")
            });
        }

        let Verdicts { whole, lost } = verdicts;
        for (reason, receivers) in lost {
            medium.lose(&sending.message, &receivers, reason);
        }
        if sending.is_at_last_fragment(medium.params().timing().most_payload) {
            let receivers = whole.into_iter().map(|(receiver, power_dbm)| (receiver, Some(power_dbm)));
            medium.deliver(&sending.message, receivers, Duration::ZERO);
        } else {
            sending.progress.audience = whole.into_iter().map(|(receiver, _)| receiver).collect();
            sending.progress.audience.sort_unstable();
        }
        self.finish_fragment(medium, sender);
    }

    fn end_send(&mut self, medium: &Medium<P>, sender: AgentId, frame: &Frame) {
        let timing = medium.params().timing();
        let now = medium.now();
        let timeout = now + timing.ack_timeout;
        let reserved = timing.ack_delay + medium.params().ack_frame().airtime;
        let addressee = self.nodes.sending(sender).message.addressee();
        let verdict = self.air.end_frame_for(medium, &mut self.nodes, frame, reserved, addressee);

        let sending = self.nodes.sending(sender);
        // The addressee may get an early fragment every time, and the sender never its acknowledgement.
        sending.progress.last_loss =
            verdict.map(|verdict| verdict.err().unwrap_or("unacknowledged").to_owned());
        let (Some(addressee), Some(Ok(power_dbm))) = (addressee, verdict) else {
            return self.schedule(timeout, sender, Step::AckTimeout);
        };
        if sending.is_at_last_fragment(timing.most_payload) && !sending.progress.is_delivered {
            sending.progress.is_delivered = true;
            medium.deliver(&sending.message, [(addressee, Some(power_dbm))], Duration::ZERO);
        }
        self.nodes.of(addressee).receiver.deafen_until(now + reserved + timing.turnaround);
        self.schedule(now + timing.ack_delay, sender, Step::BeginAck { from: addressee, timeout });
    }

    fn begin_ack(&mut self, medium: &Medium<P>, sender: AgentId, from: AgentId, timeout: Time) {
        let Some(addressee) = medium.station(from).filter(|station| station.is_running) else {
            return self.schedule(timeout, sender, Step::AckTimeout);
        };
        let format = medium.params().ack_frame();
        let key = self.nodes.of(sender).random.bits();
        let (frame, heard_by) = self.air.begin_frame(medium, &mut self.nodes, &addressee, format, key);
        medium.send_control(from, format.airtime, &heard_by);
        self.schedule(
            medium.now() + format.airtime,
            sender,
            Step::EndAck { frame: Box::new(frame), timeout },
        );
    }

    fn end_ack(&mut self, medium: &Medium<P>, sender: AgentId, frame: &Frame, timeout: Time) {
        match self.air.end_frame_for(medium, &mut self.nodes, frame, Duration::ZERO, Some(sender)) {
            Some(Ok(_)) => self.finish_fragment(medium, sender),
            _ => self.schedule(timeout.max(medium.now()), sender, Step::AckTimeout),
        }
    }

    fn finish_fragment(&mut self, medium: &Medium<P>, sender: AgentId) {
        let most = medium.params().timing().most_payload;
        let sending = self.nodes.sending(sender);
        let payload = sending.payload(most);
        let is_last = sending.is_at_last_fragment(most);
        sending.progress.bytes_sent += payload;
        sending.progress.retries = 0;
        self.end_exchange(medium, sender, Exchange::Done { payload });
        if is_last { self.finish_message(medium, sender) } else { self.contend(medium, sender, false) }
    }

    fn retry(&mut self, medium: &Medium<P>, sender: AgentId) {
        self.end_exchange(medium, sender, Exchange::Unacknowledged);
        let progress = &mut self.nodes.sending(sender).progress;
        if progress.retries == medium.params().retries() {
            let reason = progress.last_loss.take();
            return self.give_up_message(medium, sender, reason.as_deref());
        }
        progress.retries += 1;
        self.contend(medium, sender, false);
    }

    fn end_exchange(&mut self, medium: &Medium<P>, sender: AgentId, exchange: Exchange) {
        let node = self.nodes.of(sender);
        medium.params().end_exchange(&mut node.backoff, medium.now(), exchange, &node.random);
    }
}
