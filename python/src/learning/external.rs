//! The algorithm whose actions come from outside the world.

use std::cell::RefCell;

use serde::{Deserialize, Serialize};
use simcore::prelude::*;

pub const NAME: &str = "external";

#[derive(Default)]
pub struct Actions {
    /// Whether each is a speed and a turn rate, and not a velocity.
    pub are_drives: bool,
    /// By the agents' numbers.
    pub commands: Vec<Vec3>,
}

thread_local! {
    /// Those of the world that this thread is stepping. Such a world uses no other thread.
    static ACTIONS: RefCell<Actions> = RefCell::default();
}

impl Actions {
    /// Has the external agents follow these while a world steps.
    pub fn during<T>(&mut self, step: impl FnOnce() -> T) -> T {
        ACTIONS.with_borrow_mut(|actions| std::mem::swap(actions, self));
        let outcome = step();
        ACTIONS.with_borrow_mut(|actions| std::mem::swap(actions, self));
        outcome
    }
}

#[derive(Serialize, Deserialize)]
pub struct External;

impl Agent for External {
    type Params = ();
    type Message = ();

    fn new(_: &mut Context<Self>) -> Self {
        External
    }

    fn step(&mut self, ctx: &mut Context<Self>) {
        ACTIONS.with_borrow(|actions| match actions.commands.get(ctx.number() as usize) {
            Some(command) if actions.are_drives => ctx.drive(command.x, command.y),
            Some(&velocity) if ctx.space_kind() == SpaceKind::Grid => {
                ctx.move_by(velocity * ctx.tick_seconds())
            }
            Some(&velocity) => ctx.set_velocity(velocity),
            None => {}
        });
    }
}

export_plugin! {
    /// Does what a learning environment is told.
    agent "external" => External,
}
