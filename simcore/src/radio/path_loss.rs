//! The radio that sends at once: path loss, airtime and ALOHA.

use serde::{Deserialize, Deserializer, Serialize};

use super::airtime::Air;
use super::channel::{Channel, ChannelParams, SHADOWING};
use super::propagation::{End, Propagation, PropagationParams};
use crate::api::{Batch, CommunicationModel, Link, Overview, Transmission};
use crate::values::{Duration, Refusal};

crate::params! {
    pub(super) struct RadioParams {
        #[serde(flatten)]
        propagation: PropagationParams = PropagationParams::default(),
        /// Bits per second. A message takes its airtime, and a sender's messages queue.
        #[schemars(extend("exclusiveMinimum" = 0))]
        bitrate: f64 = 250_000.0,
        /// Whether messages that overlap at a receiver, or with its own sending, are lost.
        collisions: bool = false,
        #[serde(flatten)]
        channel: ChannelParams = ChannelParams::default(),
    }
}

impl RadioParams {
    /// Even an empty message takes the time of one byte.
    fn airtime(&self, bytes: usize) -> Duration {
        Duration::from_nanos((bytes.max(1) as f64 * 8e9 / self.bitrate).round().max(1.0) as u64)
    }
}

#[derive(Serialize, Deserialize)]
pub(super) struct Radio {
    channel: Channel,
    air: Air,
    /// Version 1 of the state ended before this, and must keep its digest.
    #[serde(skip_serializing_if = "Propagation::is_unused", deserialize_with = "unless_at_end")]
    propagation: Propagation,
}

fn unless_at_end<'de, D: Deserializer<'de>>(rest: D) -> Result<Propagation, D::Error> {
    Ok(Propagation::deserialize(rest).unwrap_or_default())
}

impl Radio {
    fn received_dbm(
        &mut self,
        batch: &Batch<RadioParams>,
        message: &Transmission,
        link: &Link,
    ) -> Option<f64> {
        let ends = || {
            let sender =
                End { id: message.sender(), position: message.position(), key: message.sender_key() };
            [sender, End { id: link.receiver(), position: link.position(), key: link.receiver_key() }]
        };
        let random = || link.rng().numbered(SHADOWING);
        self.propagation.received_dbm(&batch.params().propagation, batch, link.distance(), ends, random)
    }
}

impl CommunicationModel for Radio {
    type Params = RadioParams;
    const MEASURES_POWER: bool = true;

    fn new(world: &mut Overview<RadioParams>) -> Result<Self, Refusal> {
        let channel = Channel::new(&world.params().channel, world)?;
        Ok(Self { channel, air: Air::default(), propagation: Propagation::default() })
    }

    fn reach(&self, params: &RadioParams, _: f64) -> f64 {
        params.propagation.reach()
    }

    fn overhears(&self, params: &RadioParams) -> bool {
        params.collisions
    }

    fn transmit(&mut self, batch: &mut Batch<RadioParams>) {
        let params = batch.params();
        let now = batch.now();
        self.air.advance_to(now);
        self.channel.forget_the_dead(batch);
        self.propagation.forget_the_dead(batch);
        for message in batch.messages() {
            let airtime = params.airtime(message.bytes());
            let slot = message
                .is_on_air()
                .then(|| self.air.take_turn(message.sender(), now, airtime, params.collisions));
            for link in message.links() {
                let Some(power_dbm) = self.received_dbm(batch, &message, &link) else {
                    link.out_of_reach();
                    continue;
                };
                link.set_power(power_dbm);
                if let Some(slot) = &slot {
                    let delay = link
                        .is_addressed()
                        .then(|| self.channel.carry(&params.channel, &message, &link, slot.end - now));
                    if params.collisions {
                        let arrival =
                            delay.flatten().map(|delay| (now + delay, message.sender(), message.number()));
                        self.air.hear(link.receiver(), slot.clone(), arrival);
                    }
                }
            }
        }
    }

    fn judges_arrivals(&self, params: &RadioParams) -> bool {
        params.collisions
    }

    fn arrive(&mut self, batch: &mut Batch<RadioParams>) {
        for message in batch.messages() {
            for link in message.links() {
                if let Some(reason) =
                    self.air.spoilage((batch.now(), message.sender(), message.number()), link.receiver())
                {
                    link.lose(reason);
                }
            }
        }
    }
}
