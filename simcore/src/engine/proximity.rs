//! Follows who enters and leaves each agent's range, for the groups that need it.

use super::hands::Hands;
use super::journal::{EventKind, Journal, Topic};
use super::swarm::Swarm;
use crate::abi::Notice;
use crate::neighbours::Hits;

#[derive(Default)]
pub(crate) struct Proximity {
    /// For each group, whether one of its roles wants notices.
    noticing: Vec<bool>,
    /// For each seat, the seats of its neighbours on the last tick, ascending.
    seen: Hands<u32>,
    seen_before: Hands<u32>,
    notices: Hands<Notice>,
    hits: Hits,
    /// Scratch space: each hit's seat and index.
    sorted: Vec<(u32, usize)>,
}

impl Proximity {
    pub fn new(noticing: Vec<bool>) -> Self {
        Self { noticing, ..Self::default() }
    }

    /// The neighbours of the last tick, if they are part of the agent's state and not only recorded.
    pub fn remembered(&self, group: usize, seat: u32) -> &[u32] {
        if self.noticing[group] { self.seen.of(seat as usize) } else { &[] }
    }

    /// Compares every agent's neighbours with those of the last tick.
    pub fn sense(&mut self, swarm: &Swarm, journal: &mut Journal) {
        let recorded = journal.follows(Topic::Proximity);
        if !recorded && !self.noticing.contains(&true) {
            return;
        }
        std::mem::swap(&mut self.seen, &mut self.seen_before);
        self.seen.clear();
        self.notices.clear();
        let population = &swarm.population;
        for (seat, &row) in population.rows.iter().enumerate() {
            let body = &population.bodies[row as usize];
            if body.is_alive() && (recorded || self.noticing[body.group.index()]) {
                self.hits.len = 0;
                if body.is_connected() {
                    let radius = population.groups[body.group.index()].sensing;
                    swarm.sensing.index(population.seating()).query(
                        &*swarm.space,
                        body.position,
                        radius,
                        row,
                        &mut self.hits,
                    );
                }
                self.compare(swarm, seat as u32, journal);
            }
            self.seen.close();
            self.notices.close();
        }
    }

    /// Those who left come first, and each kind in the order of their ids.
    fn compare(&mut self, swarm: &Swarm, seat: u32, journal: &mut Journal) {
        let (population, before) = (&swarm.population, self.seen_before.of(seat as usize));
        self.sorted.clear();
        self.sorted.extend(self.hits.tags().iter().map(|&row| population.bodies[row as usize].seat).zip(0..));
        self.sorted.sort_unstable();
        self.seen.items.extend(self.sorted.iter().map(|&(other, _)| other));

        let mut notify = |kind, other: u32, offset, row| {
            journal.note(swarm.clock, population, kind, [seat, other], None);
            self.notices.items.push(Notice { other: population.id(other), offset, row });
        };
        for &other in
            before.iter().filter(|&other| self.sorted.binary_search_by_key(other, |hit| hit.0).is_err())
        {
            notify(EventKind::Left, other, Default::default(), Notice::LEFT);
        }
        for &(other, hit) in self.sorted.iter().filter(|(other, _)| before.binary_search(other).is_err()) {
            notify(EventKind::Entered, other, self.hits.offset(hit), self.hits.tags()[hit]);
        }
    }

    /// This tick's notices, by seat, if any algorithm wants them.
    pub fn notices(&self) -> Option<&Hands<Notice>> {
        self.noticing.contains(&true).then_some(&self.notices)
    }
}
