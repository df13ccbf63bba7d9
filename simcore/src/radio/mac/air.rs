//! Frames on the air: who hears each, and who has got it when it ends.

use serde::{Deserialize, Serialize};

use super::node::Nodes;
use super::protocol::{FrameFormat, Protocol};
use super::receiver::{Decoding, Modulation, Signal, linear};
use crate::api::Medium;
use crate::radio::channel::SHADOWING;
use crate::radio::propagation::{End, Propagation};
use crate::radio::random_loss::{Loss, RandomLoss};
use crate::values::{AgentId, Duration, Random, Station, Time};

#[derive(Serialize, Deserialize)]
pub(super) struct Frame {
    sender: AgentId,
    sender_key: u64,
    /// That of its luck.
    key: u64,
    start: Time,
    modulation: Modulation,
    listeners: Vec<Listener>,
    /// Those who would hear it but for a fault, with its name.
    cut_off: Vec<(AgentId, String)>,
}

#[derive(Serialize, Deserialize)]
struct Listener {
    id: AgentId,
    key: u64,
    power_dbm: f64,
    /// As the receiver has it.
    power: f64,
}

/// The power in dBm with which a frame has arrived, or why it has not.
pub(super) type Verdict<'f> = Result<f64, &'f str>;

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Air {
    propagation: Propagation,
    random_loss: RandomLoss,
}

fn end_of(station: &Station) -> End {
    End { id: station.id, position: station.position, key: station.key }
}

impl Air {
    pub fn forget_the_dead<P>(&mut self, medium: &Medium<P>) {
        self.propagation.forget_the_dead(medium);
        self.random_loss.forget_the_dead(medium);
    }

    /// Keeps those in a sender's reach who get enough power from it, and for whom `keep` holds given that power.
    #[inline]
    pub fn audible<P: Protocol>(
        &mut self,
        medium: &Medium<P>,
        sender: &Station,
        frame_key: u64,
        mut keep: impl FnMut(&Station, f64) -> bool,
    ) -> Vec<Station> {
        let params = &medium.params().shared().propagation;
        let mut stations = medium.in_reach(sender.id);
        stations.retain(|station| {
            let ends = || [sender, station].map(end_of);
            let random = || Random::new(frame_key ^ station.key).numbered(SHADOWING);
            let power = self.propagation.received_dbm(params, medium, station.distance, ends, random);
            power.is_some_and(|power_dbm| keep(station, power_dbm))
        });
        stations
    }

    /// Returns the frame, and the stations that hear it.
    pub fn begin_frame<P: Protocol>(
        &mut self,
        medium: &Medium<P>,
        nodes: &mut Nodes<P::Backoff>,
        sender: &Station,
        format: FrameFormat,
        key: u64,
    ) -> (Frame, Vec<Station>) {
        let protocol = medium.params();
        let FrameFormat { airtime, modulation } = format;
        let start = medium.now();
        let end = start + airtime;
        let own = nodes.of(sender.id);
        protocol.sense_carrier(&mut own.backoff, start, end, &own.random);

        let mut listeners = Vec::with_capacity(64);
        let mut cut_off = Vec::new();
        let heard_by = self.audible(medium, sender, key, |station, power_dbm| {
            if let Some(fault) = medium.fault_between(sender.id, station.id) {
                cut_off.push((station.id, fault.to_owned()));
                return false;
            }
            let power = linear(power_dbm - protocol.noise_dbm());
            let node = nodes.of(station.id);
            node.receiver.begin(Signal { sender: sender.id, start, power, modulation });
            protocol.sense_carrier(&mut node.backoff, start, end, &node.random);
            listeners.push(Listener { id: station.id, key: station.key, power_dbm, power });
            true
        });
        let frame =
            Frame { sender: sender.id, sender_key: sender.key, key, start, modulation, listeners, cut_off };
        (frame, heard_by)
    }

    /// Gives `judge` a verdict for each station in the frame's range. `reserved` is how much longer the frame
    /// claims the channel.
    #[inline]
    pub fn end_frame<'f, P: Protocol>(
        &mut self,
        medium: &Medium<P>,
        nodes: &mut Nodes<P::Backoff>,
        frame: &'f Frame,
        reserved: Duration,
        mut judge: impl FnMut(AgentId, Verdict<'f>),
    ) {
        let protocol = medium.params();
        let shared = protocol.shared();
        let now = medium.now();
        let Frame { sender, sender_key, key, start, modulation, .. } = *frame;
        let has_random_loss = !matches!(shared.loss, Loss::Independent(0.0));
        for listener in &frame.listeners {
            let random = Random::new(key ^ listener.key);
            let node = nodes.of(listener.id);
            let signal = Signal { sender, start, power: listener.power, modulation };
            let mut decoding = node.receiver.end(signal, now, shared.capture, &random);
            if has_random_loss {
                let ends = || [(sender, sender_key), (listener.id, listener.key)];
                if let (Some(reason), Decoding::Whole) =
                    (self.random_loss.draw(&shared.loss, ends, &random), decoding)
                {
                    decoding = Decoding::Corrupt(reason);
                }
            }
            protocol.sense_end(&mut node.backoff, now, decoding, reserved);
            judge(
                listener.id,
                match decoding {
                    Decoding::Whole => Ok(listener.power_dbm),
                    Decoding::Corrupt(reason) | Decoding::Missed(reason) => Err(reason),
                },
            );
        }
        for (id, fault) in &frame.cut_off {
            judge(*id, Err(fault));
        }
    }

    /// The same for a frame that is meant for one station. It is `None` if that is out of range.
    pub fn end_frame_for<'f, P: Protocol>(
        &mut self,
        medium: &Medium<P>,
        nodes: &mut Nodes<P::Backoff>,
        frame: &'f Frame,
        reserved: Duration,
        addressee: Option<AgentId>,
    ) -> Option<Verdict<'f>> {
        let mut found = None;
        self.end_frame(medium, nodes, frame, reserved, |id, verdict| {
            if Some(id) == addressee {
                // A fault may have begun during the frame.
                found = Some(medium.fault_between(frame.sender, id).map_or(verdict, Err));
            }
        });
        found
    }
}
