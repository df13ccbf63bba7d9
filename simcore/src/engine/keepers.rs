//! Runs the environment: one keeper for each copy of it.

use std::cell::Cell;

use super::commons::Store;

use super::effects::{Cause, Effects, Failure};
use super::session::Scope;
use super::solo::Solo;
use super::swarm::Swarm;
use crate::abi::{Cues, Hook, Slice, Trouble};

use crate::plugin::Instance;
use crate::random::Random;

pub(crate) struct Keepers {
    /// Its members are the copies.
    pub solo: Solo,
}

impl Keepers {
    /// Lays out the fields and runs the environment's `new`.
    pub fn new(instance: Instance, random: Random, swarm: &mut Swarm) -> Result<Self, Failure> {
        let (names, copies) =
            (instance.component().fields().map(String::from).collect(), swarm.society.copies());
        let mut keepers = Self { solo: Solo::with_members(instance, random, copies, swarm) };
        let side = Cell::new(1.0);
        keepers.solo.call(swarm, Hook::TILE, &Cues { cell_side: Some(&side), ..Cues::NONE })?;
        swarm.commons = Store::new(keepers.solo.keys, names, copies, swarm.terrain.bounds, side.get())
            .map_err(|why| keepers.failure(Trouble::REFUSAL, why))?;
        keepers.run(swarm, Hook::NEW).map(|()| keepers)
    }

    /// Runs a hook for each copy. Births and deaths are left among the effects.
    pub fn run(&mut self, swarm: &mut Swarm, hook: Hook) -> Result<(), Failure> {
        for copy in 0..swarm.society.copies() {
            let mut cells = std::mem::take(&mut swarm.commons.cells);
            let mut scene = swarm.scene(&swarm.population.bodies);
            scene.commons.cells = Slice::writable(&mut cells);
            let outcome = self.solo.call_in(swarm, &scene, Scope::Environment(copy), hook, &Cues::NONE);
            swarm.commons.cells = cells;
            outcome?;
            swarm.commons.values.copy_from_slice(&self.solo.values);
            for (_, key, text) in self.effects().texts.drain(..) {
                swarm.commons.texts.insert((copy, key), text);
            }
        }
        let cells = &swarm.commons.cells;
        if are_finite(cells) {
            return Ok(());
        }
        let first = cells.iter().take_while(|cell| cell.is_finite()).count();
        Err(self.failure(Trouble::ERROR, swarm.commons.complaint(first)))
    }

    pub fn effects(&mut self) -> &mut Effects {
        &mut self.solo.desk.effects
    }

    fn failure(&self, trouble: Trouble, message: String) -> Failure {
        let component = self.solo.role.name().into();
        Failure {
            seat: None,
            cause: Cause::Component { trouble, component, parameter: String::new(), message },
        }
    }
}

/// A number times zero is zero only if it is finite, and this form needs no branch for each.
fn are_finite(cells: &[f64]) -> bool {
    cells.iter().fold(0, |bits, cell| bits | (cell * 0.0).to_bits() << 1) == 0
}
