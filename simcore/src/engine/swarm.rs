//! The agents in their space at one instant, with the indexes that find them.

use super::error::RunError;
use super::limits::Limits;
use super::population::Population;
use crate::abi::{Body, Scene, Slice, Text};
use crate::geometry::Bounds;
use crate::neighbours::{Lattice, Locator, Purpose, Seating, Width};
use crate::space::{Geometry, Space};
use crate::time::Clock;

/// Bodies are put back into the order of their cells this often, in ticks.
const TIDY_EVERY: u64 = 8;
/// Fewer bodies than this fit in the cache in any order.
const TIDY_FROM: usize = 2048;

pub(crate) struct Swarm {
    pub clock: Clock,
    pub space: Box<dyn Space>,
    pub bounds: Bounds,
    pub wraps: bool,
    pub limits: Limits,
    pub width: Width,
    pub population: Population,
    pub sensing: Locator,
    /// During a tick this keeps to `tick_start`.
    pub radio: Locator,
    /// During a tick, the bodies as they were when it began, row for row. Otherwise scratch space.
    pub tick_start: Vec<Body>,
    /// Whether every group's radio carries exactly as far as it senses.
    radio_matches_sensing: bool,
    /// True while the agents act together, if the radio matches sensing and no one is disconnected.
    pub broadcasts_reach_neighbours: bool,
    in_tick: bool,
    /// Whether a body has changed in this tick in a way that `radio` has not followed.
    radio_is_behind: bool,
    is_searched: bool,
}

impl Swarm {
    pub fn new(
        clock: Clock,
        space: Box<dyn Space>,
        population: Population,
        limits: Limits,
        width: Width,
    ) -> Self {
        let lattice = lattice_for(&*space, &population, |group| population.facts[group].sensing);
        let [sensing, radio] =
            [Purpose::Sensing, Purpose::Radio].map(|purpose| Locator::new(purpose, width, lattice));
        let (bounds, wraps, tick_start) =
            (space.bounds(), matches!(space.geometry(), Geometry::Torus(_)), Vec::new());
        let (in_tick, radio_is_behind, is_searched) = (false, false, true);
        Self {
            clock,
            space,
            bounds,
            wraps,
            limits,
            width,
            population,
            sensing,
            radio,
            tick_start,
            in_tick,
            radio_is_behind,
            is_searched,
            radio_matches_sensing: false,
            broadcasts_reach_neighbours: false,
        }
    }

    /// Sizes the radio's cells for each group's reach.
    pub fn tune_radio(&mut self, reach: impl Fn(usize) -> f64) {
        self.radio_matches_sensing =
            self.population.facts.iter().enumerate().all(|(group, facts)| reach(group) == facts.sensing);
        self.radio =
            Locator::new(Purpose::Radio, self.width, lattice_for(&*self.space, &self.population, reach));
    }

    #[inline]
    pub fn scene<'a>(&'a self, bodies: &'a [Body]) -> Scene<'a> {
        let population = &self.population;
        Scene {
            clock: self.clock,
            bounds: self.bounds,
            wraps: self.wraps,
            bodies: Slice::new(bodies),
            rows: Slice::new(&population.rows),
            ids: Slice::new(population.ids.held()),
            attributes: Slice::new(&population.attributes.values),
            keys: Slice::new(&population.attributes.keys),
            groups: Slice::new(&population.facts),
            group_names: Text::of(&population.group_names),
            group_name_spans: Slice::new(&population.group_name_spans),
        }
    }

    /// The bodies between which messages go out now.
    pub fn on_air(&self) -> Seating<'_> {
        Seating {
            bodies: if self.in_tick { &self.tick_start } else { &self.population.bodies },
            ..self.population.seating()
        }
    }

    /// Gets memory and the index ready for the questions that were asked on the last tick. If that
    /// reorders the rows, it returns the new row of each former one.
    pub fn prepare_tick(&mut self, parallel: bool) -> Option<Vec<u32>> {
        let sensed = self.sensing.take_asked();
        self.is_searched |= sensed | self.radio.take_asked();
        let is_due = self.clock.tick() % TIDY_EVERY == 1 && self.population.bodies.len() >= TIDY_FROM;
        let new_rows = (is_due && std::mem::take(&mut self.is_searched)).then(|| self.tidy(parallel));
        if sensed {
            self.sensing.fill(self.population.seating(), parallel);
        }
        new_rows
    }

    /// Orders the rows by group and cell, so that neighbours lie together. No result depends on it.
    fn tidy(&mut self, parallel: bool) -> Vec<u32> {
        let index = self.sensing.fill(self.population.seating(), parallel);
        let Population { bodies, rows, groups, .. } = &mut self.population;
        let mut next_row: Vec<usize> = groups
            .iter()
            .scan(0, |end, group| Some(std::mem::replace(end, *end + group.seats.len())))
            .collect();
        self.tick_start.resize(bodies.len(), bodies[0]);
        let mut new_rows = vec![0; bodies.len()];
        let unsensed = (0..).zip(&*bodies).filter(|(_, body)| !body.is_sensed()).map(|(row, _)| row);
        for former in index.tags().chain(unsensed) {
            let body = &bodies[former as usize];
            let row = &mut next_row[body.group.index()];
            self.tick_start[*row] = *body;
            (rows[body.seat as usize], new_rows[former as usize]) = (*row as u32, *row as u32);
            *row += 1;
        }
        std::mem::swap(bodies, &mut self.tick_start);
        self.outdate_indexes();
        new_rows
    }

    /// Takes over a new form of every body, row for row. The old ones become `tick_start`.
    pub fn replace_all(&mut self, bodies: Vec<Body>, any_moved: bool) {
        self.broadcasts_reach_neighbours = false;
        self.tick_start = std::mem::replace(&mut self.population.bodies, bodies);
        if any_moved {
            self.outdate_indexes();
        }
    }

    /// From now until `end_tick`, messages go out between the bodies in `tick_start`.
    pub fn begin_tick(&mut self, all_are_connected: bool) {
        self.broadcasts_reach_neighbours = self.radio_matches_sensing && all_are_connected;
        self.in_tick = true;
    }

    pub fn end_tick(&mut self) {
        self.in_tick = false;
        if std::mem::take(&mut self.radio_is_behind) {
            self.radio.outdate();
        }
    }

    pub fn outdate_indexes(&mut self) {
        self.sensing.outdate();
        if self.in_tick {
            self.radio_is_behind = true;
        } else {
            self.radio.outdate();
        }
    }

    /// Changes one body.
    #[inline]
    pub fn edit(&mut self, seat: u32, change: impl FnOnce(&mut Body)) {
        let row = self.population.rows[seat as usize];
        let body = &mut self.population.bodies[row as usize];
        let before = *body;
        change(body);
        if body.position != before.position
            || (body.flags ^ before.flags) & (Body::DEAD | Body::DISCONNECTED) != 0
        {
            self.follow(row, Some(&before));
        }
    }

    #[inline]
    fn follow(&mut self, row: u32, before: Option<&Body>) {
        self.sensing.follow(&self.population.bodies, row, before);
        if self.in_tick {
            self.radio_is_behind = true;
        } else {
            self.radio.follow(&self.population.bodies, row, before);
        }
    }

    /// The error for a limit, naming the seats that come up most often.
    #[cold]
    pub fn limit_passed(
        &self,
        limit: &'static str,
        value: usize,
        seats: impl Iterator<Item = u32>,
    ) -> RunError {
        RunError::Limit { limit, value, at: self.clock.into(), culprits: self.population.culprits(seats) }
    }

    /// Marks a living agent as dead.
    pub fn kill(&mut self, seat: u32) {
        self.edit(seat, |body| body.flags |= Body::DEAD);
        let group = self.population.body(seat).group;
        self.population.groups[group.index()].living -= 1;
        self.population.living -= 1;
    }
}

/// Cells as wide as the mean radius, so that a few far-sighted agents do not coarsen them for all.
fn lattice_for(space: &dyn Space, population: &Population, radius: impl Fn(usize) -> f64) -> Lattice {
    let widest = space.bounds().size().max_element();
    let (mut total, mut agents) = (0.0, 0.0);
    for (group, members) in population.groups.iter().enumerate() {
        let weight = members.living.max(1) as f64;
        total += weight * radius(group).min(widest);
        agents += weight;
    }
    Lattice::new(space, total / agents, population.living)
}
