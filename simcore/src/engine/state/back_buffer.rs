//! The second array of bodies, as in double buffering.
//!
//! During a tick it holds the bodies as they were when it began. Between ticks it is lent out as
//! scratch space, since a third array would cost a large world a third more memory.

use super::population::Population;
use crate::abi::Body;

/// Whatever rows it has of the archived are always true, so that no tick copies those.
#[derive(Default)]
pub(super) struct BackBuffer {
    bodies: Vec<Body>,
    /// `None` between ticks.
    living_at_tick_start: Option<usize>,
}

impl BackBuffer {
    /// During a tick, the bodies as they were when it began, row for row.
    #[inline]
    pub fn tick_start(&self) -> Option<&[Body]> {
        self.living_at_tick_start.map(|_| &self.bodies[..])
    }

    pub fn living_at_tick_start(&self) -> Option<usize> {
        self.living_at_tick_start
    }

    /// Without `copies`, the bodies come later, through [`put_back`](Self::put_back).
    pub fn begin_tick(&mut self, population: &Population, copies: bool) {
        if copies {
            self.bodies.truncate(population.archive.rows);
            self.bodies.extend_from_slice(&population.bodies[self.bodies.len()..]);
        }
        self.living_at_tick_start = Some(population.living);
    }

    pub fn end_tick(&mut self) {
        self.living_at_tick_start = None;
    }

    /// A newborn has a row, but was not alive when the tick began.
    pub fn note_birth(&mut self, body: &Body) {
        if self.living_at_tick_start.is_some() {
            self.bodies.push_mut(*body).flags = Body::DEAD;
        }
    }

    /// Gives the array away, with a row for each of `bodies`.
    pub fn take_drafts(&mut self, bodies: &[Body]) -> Vec<Body> {
        self.match_length(bodies);
        std::mem::take(&mut self.bodies)
    }

    /// Takes the bodies whose place the drafts have taken.
    pub fn put_back(&mut self, former: Vec<Body>) {
        self.bodies = former;
    }

    /// The array, with a row for each body, for any use.
    pub fn scratch(&mut self, population: &Population) -> &mut Vec<Body> {
        assert!(self.living_at_tick_start.is_none() && population.archive.rows == 0);
        self.match_length(&population.bodies);
        &mut self.bodies
    }

    /// Forgets the rows from this one on.
    pub fn truncate(&mut self, rows: usize) {
        self.bodies.truncate(rows);
    }

    fn match_length(&mut self, bodies: &[Body]) {
        self.bodies.truncate(bodies.len());
        self.bodies.extend_from_slice(&bodies[self.bodies.len()..]);
    }
}
