use serde::{Deserialize, Serialize};
use simcore::prelude::*;

const HAPPY: Attribute<bool> = Attribute::new("happy");

#[derive(Serialize, Deserialize)]
pub struct Resident;

params! {
    pub struct Params {
        /// How many neighbours of its own group it needs to be happy.
        similar: usize = 3,
    }
}

impl Agent for Resident {
    type Params = Params;
    type Message = ();
    const ATTRIBUTES: &[Declaration] = &[HAPPY.declare()];

    fn check(world: &Overview<Params>) -> Result<(), Refusal> {
        if world.capacity().is_none() {
            return Err(Refusal::new("`schelling` needs a grid with a `capacity`"));
        }
        Ok(())
    }

    fn new(ctx: &mut Context<Self>) -> Self {
        ctx.set(HAPPY, false);
        Resident
    }

    fn step(&mut self, ctx: &mut Context<Self>) {
        let happy = ctx.count_neighbours(ctx.group()) >= ctx.params().similar;
        ctx.set(HAPPY, happy);
        if !happy && let Some(home) = ctx.random_vacant_place() {
            ctx.jump_to(home);
        }
    }
}
