//! A model's state for each agent.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize, Serializer};

use crate::values::AgentId;

/// It is looked up for every link, so it is a hash map. Its order never shows.
#[derive(Serialize, Deserialize)]
#[serde(bound(serialize = "T: Serialize"))]
pub(super) struct ByAgent<T> {
    #[serde(serialize_with = "in_order_of_ids")]
    states: FxHashMap<AgentId, T>,
    /// How many were left when the dead were last swept out.
    swept_size: usize,
}

impl<T> Default for ByAgent<T> {
    fn default() -> Self {
        Self { states: FxHashMap::default(), swept_size: 0 }
    }
}

impl<T> ByAgent<T> {
    pub fn is_empty(&self) -> bool {
        self.states.is_empty()
    }

    #[inline]
    pub fn get_or_insert_with(&mut self, agent: AgentId, new: impl FnOnce() -> T) -> &mut T {
        self.states.entry(agent).or_insert_with(new)
    }

    /// Sweeps out those that are not needed, once they may have doubled the state.
    pub fn sweep(&mut self, is_needed: impl Fn(AgentId, &T) -> bool) {
        if self.states.len() > 2 * self.swept_size + 64 {
            self.states.retain(|&agent, state| is_needed(agent, state));
            self.swept_size = self.states.len();
        }
    }
}

fn in_order_of_ids<T: Serialize, S: Serializer>(
    states: &FxHashMap<AgentId, T>,
    out: S,
) -> Result<S::Ok, S::Error> {
    let mut entries: Vec<_> = states.iter().collect();
    entries.sort_unstable_by_key(|&(agent, _)| agent);
    out.collect_map(entries)
}
