//! The models with a sharp edge to their reach, or none.

use serde::{Deserialize, Serialize};

use super::channel::{Channel, ChannelParams};
use super::random_loss::LOSS;
use crate::api::{Batch, CommunicationModel, Overview};
use crate::values::{Duration, Refusal};

#[derive(Serialize, Deserialize)]
pub(super) struct Direct(Channel);

impl CommunicationModel for Direct {
    type Params = ChannelParams;

    fn new(world: &mut Overview<ChannelParams>) -> Result<Self, Refusal> {
        Channel::new(world.params(), world).map(Self)
    }

    fn fixed_delay(&self, params: &ChannelParams) -> Option<Duration> {
        params.fixed_delay()
    }

    fn transmit(&mut self, batch: &mut Batch<ChannelParams>) {
        carry_all(&mut self.0, batch.params(), batch, false);
    }
}

crate::params! {
    pub(super) struct RangeParams {
        /// How far a message carries, inclusive. The default is the sender's sensing radius.
        #[schemars(range(min = 0))]
        range: Option<f64> = None,
        /// Whether an obstacle between the two ends loses the message.
        line_of_sight: bool = false,
        #[serde(flatten)]
        channel: ChannelParams = ChannelParams::default(),
    }
}

#[derive(Serialize, Deserialize)]
pub(super) struct Range(Channel);

impl CommunicationModel for Range {
    type Params = RangeParams;

    fn new(world: &mut Overview<RangeParams>) -> Result<Self, Refusal> {
        Channel::new(&world.params().channel, world).map(Self)
    }

    fn reach(&self, params: &RangeParams, sensing: f64) -> f64 {
        params.range.unwrap_or(sensing)
    }

    fn fixed_delay(&self, params: &RangeParams) -> Option<Duration> {
        params.channel.fixed_delay().filter(|_| !params.line_of_sight)
    }

    fn transmit(&mut self, batch: &mut Batch<RangeParams>) {
        carry_all(&mut self.0, &batch.params().channel, batch, batch.params().line_of_sight);
    }
}

fn carry_all<P>(channel: &mut Channel, params: &ChannelParams, batch: &Batch<P>, needs_sight: bool) {
    channel.forget_the_dead(batch);
    match params.uniform().filter(|_| !needs_sight) {
        // The same draws as `carry` makes, in a loop that is tight enough for millions of links.
        Some((delay, probability)) => {
            let loss = batch.loss(LOSS);
            for message in batch.messages() {
                for link in message.links() {
                    link.decide(link.rng().chance(probability), loss, delay);
                }
            }
        }
        None => batch.messages().for_each(|message| {
            for link in message.links() {
                channel.carry(params, &message, &link, Duration::ZERO);
                if needs_sight && batch.walls_between(message.position(), link.position()) > 0 {
                    link.lose("obstructed");
                }
            }
        }),
    }
}
