//! Runs an algorithm that takes all of its group's agents in one call.

use std::marker::PhantomData;

use serde_json::Value;

use super::Exported;
use super::agent::AsAgent;
use crate::abi::{Call, ComponentTable, Hook, KindCode};
use crate::api::{Agent, Context, SavedState};
use crate::guest::{CallHandle, NeighbourCache};
use crate::values::{Refusal, State};

type ParamsOf<G> = <<G as WholeGroup>::Each as Agent>::Params;

/// The implementing type is one agent's private state.
pub trait WholeGroup: State {
    /// Gives the type of each agent's context, and the hooks that have no state.
    type Each: Agent;

    /// Makes a state for each member, in their order.
    fn new(members: &mut Members<Self::Each>) -> Vec<Self>;

    /// Runs once on every tick, with the members' states in their order.
    fn step(members: &mut Members<Self::Each>, states: &mut [&mut Self]);

    /// As [`Agent::migrate`].
    fn migrate(params: &ParamsOf<Self>, saved: SavedState) -> Result<Self, Refusal>;
}

/// The living agents of one call: at least one, in the order in which they lie in memory.
pub struct Members<'w, A: Agent> {
    call: &'w Call<'w>,
    params: &'w A::Params,
    drafts: &'w [usize],
    lists: &'w NeighbourCache<'w>,
}

impl<'w, A: Agent> Members<'w, A> {
    /// How many there are.
    pub fn count(&self) -> usize {
        self.drafts.len()
    }

    /// The parameters of the running role.
    pub fn params(&self) -> &'w A::Params {
        self.params
    }

    /// One member's context. The next may overwrite its list of neighbours, so they cannot overlap.
    #[inline]
    pub fn context(&mut self, nth: usize) -> Context<'_, A> {
        // SAFETY: this shortens a lifetime, which only the cells that hold the host's lists forbid. Those
        // are never given a list that is shorter lived than the call.
        unsafe {
            let context =
                Context::<A>::new(CallHandle::new(self.call, self.drafts[nth], self.lists), self.params);
            std::mem::transmute::<Context<'w, A>, Context<'_, A>>(context)
        }
    }
}

struct AsWholeGroup<G>(PhantomData<G>);

impl ComponentTable {
    pub(crate) const fn whole_group<G: WholeGroup>() -> Self {
        Self::of::<AsWholeGroup<G>>("", "")
    }
}

impl<G: WholeGroup> Exported for AsWholeGroup<G> {
    const KIND: KindCode = KindCode::AGENT;
    type Params = ParamsOf<G>;
    type State = G;
    type Message = <G::Each as Agent>::Message;

    fn declarations() -> Value {
        AsAgent::<G::Each>::declarations()
    }

    fn migrate(params: &Self::Params, saved: SavedState) -> Result<G, Refusal> {
        G::migrate(params, saved)
    }

    unsafe fn run<'w>(params: &'w Self::Params, call: &'w Call<'w>) -> Result<(), Refusal> {
        if call.hook.is_stateless() {
            // SAFETY: such a hook touches no state and no message.
            return unsafe { AsAgent::<G::Each>::run(params, call) };
        }
        if call.hook != Hook::NEW && call.hook != Hook::STEP {
            return Ok(());
        }
        let bodies = call.drafts.get();
        let living: Vec<usize> = (0..bodies.len()).filter(|&draft| bodies[draft].get().is_alive()).collect();
        if living.is_empty() {
            return Ok(());
        }
        let slot_of =
            |&draft: &usize| call.states.cast::<G>().wrapping_add(bodies[draft].get().member.index());
        let lists = NeighbourCache::default();
        let mut members = Members { call, params, drafts: &living, lists: &lists };
        if call.hook == Hook::NEW {
            let states = G::new(&mut members);
            assert_eq!(states.len(), living.len(), "each member needs a state");
            for (slot, state) in living.iter().map(slot_of).zip(states) {
                // SAFETY: for this hook the host passes room for each living draft's state.
                unsafe { slot.write(state) };
            }
        } else {
            // SAFETY: by the caller's promise, and each draft is of a member of its own.
            let mut states: Vec<_> = living.iter().map(slot_of).map(|slot| unsafe { &mut *slot }).collect();
            G::step(&mut members, &mut states);
        }
        Ok(())
    }
}
