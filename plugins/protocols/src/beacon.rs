use serde::{Deserialize, Serialize};
use simcore::prelude::*;

use crate::filler::Filler;

const HEARD: Attribute<f64> = Attribute::new("heard");

#[derive(Serialize, Deserialize)]
pub struct Beacon {
    heard: i64,
}

params! {
    pub struct Params {
        /// The chance of broadcasting on a tick.
        #[schemars(range(min = 0, max = 1))]
        probability: f64 = 1.0,
        /// The length of each message.
        bytes: u16 = 8,
    }
}

#[derive(Serialize, Deserialize)]
pub struct Signal(Filler);

impl Message for Signal {
    const NAME: &str = "dunlin.beacon";
}

impl Agent for Beacon {
    type Params = Params;
    type Message = Signal;
    const ATTRIBUTES: &[Declaration] = &[HEARD.declare()];

    fn new(ctx: &mut Context<Self>) -> Self {
        ctx.set(HEARD, 0);
        Self { heard: 0 }
    }

    fn step(&mut self, ctx: &mut Context<Self>) {
        if ctx.rng().chance(ctx.params().probability) {
            ctx.broadcast(&Signal(Filler { bytes: ctx.params().bytes }));
        }
    }

    fn on_message(&mut self, ctx: &mut Context<Self>, _: Received<Signal>) {
        self.heard += 1;
        ctx.set(HEARD, self.heard as f64);
    }
}
