//! What can be asked of a world's state: who is around whom, and where there is room.

use super::WorldState;
use crate::abi::{Body, CopyIndex, Row};
use crate::neighbours::{Askers, Hits, Index, Lattice, Purpose};
use crate::space::Space;
use crate::values::{Random, SpaceKind, Vec3};

/// Agents.
impl WorldState {
    /// The index of the connected, living agents. Asking has it kept ready for the next tick.
    #[inline]
    pub fn sensing_index(&self) -> &Index {
        self.indexes.sensing.index(&self.population.bodies)
    }

    /// The same index, for an observer, whose questions say nothing of the next tick's.
    pub fn observed_index(&self) -> &Index {
        self.indexes.sensing.fill(&self.population.bodies, false)
    }

    /// An index of all the living, with cells of the observer's own.
    pub fn index_with(&self, lattice: Lattice) -> Index {
        let mut index = Index::new(Purpose::Radio, self.indexes.width, lattice);
        index.fill_from(self.population.archive.rows, &self.population.bodies, false, false);
        index
    }

    /// Lists the neighbours of agents of one group, from the first of these rows on, until the lists
    /// are long enough. `starts` gets where each begins, and then where the last one ends.
    #[inline]
    pub fn sense(&self, index: &Index, rows: &[Row], hits: &mut Hits, starts: &mut Vec<u32>) {
        let bodies = &self.population.bodies[..];
        let radius = self.population.groups[bodies[rows[0]].group.index()].sensing;
        hits.len = 0;
        starts.clear();
        starts.push(0);
        let askers = Askers { bodies, rows, ends: starts, purpose: Purpose::Sensing };
        if self.rules.is_synchronised {
            return index.query_each(self.space(), askers, radius, hits);
        }
        askers.each(hits, |place, row, hits| {
            let first = hits.len;
            index.query(self.space(), place, radius, row, hits);
            self.keep_partition(self.copy_of(bodies[row].seat), first, hits);
        });
    }

    /// Of the hits from `first` on, keeps those in this unsynchronised partition.
    #[inline(never)]
    pub fn keep_partition(&self, copy: CopyIndex, first: usize, hits: &mut Hits) {
        hits.retain_from(first, |row| self.copy_of(self.population.bodies[row].seat) == copy);
    }
}

/// Agents as the radio has them: during a tick, as they were when it began.
impl WorldState {
    #[inline]
    pub fn on_air(&self) -> &[Body] {
        self.back_buffer.tick_start().unwrap_or(&self.population.bodies)
    }

    pub fn living_on_air(&self) -> usize {
        self.back_buffer.living_at_tick_start().unwrap_or(self.population.living)
    }

    /// The index of the living among them.
    #[inline]
    pub fn radio_index(&self) -> &Index {
        self.indexes.radio.index(self.on_air())
    }

    /// The index of the connected, living among them.
    pub fn sensing_index_on_air(&self) -> &Index {
        match self.back_buffer.tick_start() {
            Some(bodies) => self.indexes.sensing_at_tick_start.index(bodies),
            None => self.sensing_index(),
        }
    }
}

/// Places.
impl WorldState {
    /// A place as an agent would hold it: flat in a flat space, within a torus, and on a cell or node.
    #[inline]
    pub fn canonical(&self, place: Vec3) -> Vec3 {
        let info = &self.space_info;
        if info.is_plain_cell(place) {
            return place;
        }
        let place = if info.is_flat { place.with_z(info.bounds.min().z) } else { place };
        match info.kind {
            SpaceKind::Continuous if info.wraps => info.bounds.wrap(place),
            SpaceKind::Continuous => place,
            _ => self.space.travel(place, place).place(),
        }
    }

    #[inline]
    pub fn is_free(&self, place: Vec3) -> bool {
        self.space_info.is_plain_cell(place) || self.space.is_free(place)
    }

    /// The ground beyond a turned map blocks a view, and `walls_between`, which radios use, does not count it.
    pub fn is_walled_off(&self, from: Vec3, to: Vec3) -> bool {
        match self.space.as_continuous() {
            Some(ground) => !ground.is_clear(from, to),
            None => self.space.walls_between(from, to) > 0,
        }
    }

    pub fn is_in_zone(&self, zone: usize, place: Vec3) -> bool {
        self.zones.0[zone].holds(place, self.space())
    }

    /// Whether a free place has room for one more.
    pub fn has_room_at(&self, place: Vec3) -> bool {
        self.occupancy.as_ref().is_none_or(|occupancy| occupancy.is_vacant(place))
    }

    /// As [`CellOccupancy::stop_before_full_cell`](super::CellOccupancy::stop_before_full_cell).
    pub fn stop_before_full_cell(&self, from: Vec3, to: Vec3) -> Option<Vec3> {
        self.occupancy.as_ref()?.stop_before_full_cell(from, to)
    }

    pub fn is_vacant(&self, place: Vec3) -> bool {
        self.has_room_at(place) && self.is_free(place)
    }

    pub fn random_vacant(&self, random: &Random) -> Option<Vec3> {
        match &self.occupancy {
            Some(occupancy) => occupancy.random_vacant(self.space(), random),
            None => self.space.random_free(random, self.space_info.bounds).map(|place| self.canonical(place)),
        }
    }
}
