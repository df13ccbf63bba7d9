//! Time-division multiple access.

use std::collections::{BTreeMap, VecDeque};

use serde::{Deserialize, Serialize};
use simcore::prelude::*;
use simcore::{Held, Medium};

export_plugin! {
    /// Agents take turns by id, and each sends one message in its slot.
    communication "tdma" => Tdma,
}

params! {
    struct Params {
        /// How long a turn lasts.
        slot: Duration = Duration::from_millis(5),
        /// How many turns make a round.
        #[schemars(range(min = 1))]
        slots: u64 = 10,
        /// How far a message carries.
        #[schemars(range(min = 0))]
        range: f64 = 50.0,
    }
}

#[derive(Default, Serialize, Deserialize)]
struct Tdma {
    queues: BTreeMap<AgentId, VecDeque<Held>>,
    next_slot: u64,
}

impl CommunicationModel for Tdma {
    type Params = Params;
    const HOLDS_MESSAGES: bool = true;

    fn new(world: &mut Overview<Params>) -> Result<Self, Refusal> {
        if world.params().slot == Duration::ZERO {
            return Err(Refusal::of("slot", "expected a duration above 0"));
        }
        Ok(Self::default())
    }

    fn reach(&self, params: &Params, _sensing: f64) -> f64 {
        params.range
    }

    fn transmit(&mut self, batch: &mut Batch<Params>) {
        for message in batch.messages() {
            self.queues.entry(message.sender()).or_default().push_back(message.hold());
        }
        let first_to_come = batch.now().as_nanos().div_ceil(batch.params().slot.as_nanos());
        self.next_slot = self.next_slot.max(first_to_come);
    }

    fn next_wake(&self, params: &Params) -> Option<Time> {
        (!self.queues.is_empty()).then(|| Time::ZERO + params.slot * self.next_slot)
    }

    fn wake(&mut self, medium: &mut Medium<Params>) {
        let &Params { slot, slots, .. } = medium.params();
        let has_turn = |agent: &AgentId| agent.number() % slots == self.next_slot % slots;
        let queues = self.queues.iter_mut().filter(|(agent, _)| has_turn(agent));
        for message in queues.filter_map(|(_, queue)| queue.pop_front()) {
            let listeners = medium.in_reach(message.sender());
            medium.send(&message, slot, &listeners);
            medium.deliver(&message, listeners.iter().map(|listener| (listener.id, None)), slot);
            medium.release(message);
        }
        self.queues.retain(|_, queue| !queue.is_empty());
        self.next_slot += 1;
    }
}
