//! One thread's buffers for the answers that it gives to components.

use std::sync::Arc;

use super::effects::Effects;
use super::foresight::Foresight;
use super::mark::Mark;
use super::swarm::Swarm;
use crate::geometry::Vec3;
use crate::neighbours::Hits;
use crate::plugin::Lists;

#[derive(Default)]
pub(crate) struct Desk {
    pub neighbours: NeighbourLists,
    pub near: Hits,
    pub near_starts: [u32; 2],
    pub adjacent: Vec<Vec3>,
    /// The reasons that a communication model has given for losses.
    pub reasons: Vec<Arc<str>>,
    pub marks: Vec<Mark>,
    pub effects: Effects,
}

/// The neighbours of some drafts, which all the calls for those drafts share.
#[derive(Default)]
pub(crate) struct NeighbourLists {
    hits: Hits,
    /// Where the list of each draft from `first` on starts, and then where the last one ends.
    starts: Vec<u32>,
    first: usize,
    pub(super) foresight: Foresight,
}

impl NeighbourLists {
    #[inline]
    pub fn forget(&mut self) {
        self.starts.clear();
    }

    /// The lists from a draft on, given each draft's row. Those that it already has stay where they are.
    #[inline(always)]
    pub fn from(&mut self, draft: usize, rows: &[u32], swarm: &Swarm) -> Lists<'_> {
        if self.foresight.has_list() {
            return self.foresight.list();
        }
        if draft.wrapping_sub(self.first) >= self.starts.len().saturating_sub(1) {
            self.fill(draft, rows, swarm);
        }
        Lists {
            starts: &self.starts[draft - self.first..],
            offsets: self.hits.offsets(),
            rows: self.hits.tags(),
        }
    }

    #[inline(never)]
    fn fill(&mut self, draft: usize, rows: &[u32], swarm: &Swarm) {
        self.first = draft;
        swarm.sense(
            swarm.sensing.index(&swarm.population.bodies),
            &rows[draft..],
            &mut self.hits,
            &mut self.starts,
        );
    }
}
