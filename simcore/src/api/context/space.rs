//! What a component can ask about the space.

use super::View;
use super::neighbours::Neighbour;
use crate::guest::ask;
use crate::values::{Bounds, SpaceKind, Vec3};

/// The space. For an agent with a body, a place is free and a move is clear if they are so for that body.
impl<'w> View<'w> {
    /// The box around the space.
    #[inline]
    pub fn bounds(&self) -> Bounds {
        self.handle.scene().bounds
    }

    /// What its places are.
    #[inline]
    pub fn space_kind(&self) -> SpaceKind {
        self.handle.scene().kind
    }

    /// How many agents fit into one cell, if the space is a grid that limits them.
    pub fn capacity(&self) -> Option<u32> {
        Some(self.handle.scene().capacity).filter(|&capacity| capacity > 0)
    }

    /// Whether the space is a torus.
    #[inline]
    pub fn wraps(&self) -> bool {
        self.handle.scene().wraps
    }

    /// On a torus, the same place within the bounds. In any other space, the place as it is.
    #[inline]
    pub fn wrapped(&self, place: Vec3) -> Vec3 {
        if self.wraps() { self.bounds().wrap(place) } else { place }
    }

    /// Whether an agent could stand there.
    pub fn is_free(&self, place: Vec3) -> bool {
        ask!(self.handle, is_free(&place))
    }

    /// Whether a move from one place to the other would meet no wall or edge.
    #[inline]
    pub fn is_clear(&self, from: Vec3, to: Vec3) -> bool {
        ask!(self.handle, is_clear(&from, &to))
    }

    /// How many walls the straight line between two places passes through. An obstacle counts each
    /// time that the line enters it.
    pub fn walls_between(&self, from: Vec3, to: Vec3) -> u32 {
        ask!(self.handle, walls_between(&from, &to))
    }

    /// A uniformly random free place. The run fails if there is none.
    pub fn random_free_place(&self) -> Vec3 {
        let mut place = Vec3::ZERO;
        if !ask!(self.handle, random_free(self.rng(), &mut place)) {
            self.fail("the space has no free place");
        }
        place
    }

    /// Whether a place is free and has room for one more agent.
    pub fn is_vacant(&self, place: Vec3) -> bool {
        ask!(self.handle, is_vacant(&place))
    }

    /// A uniformly random place that is free and has room for one more agent, if there is one.
    pub fn random_vacant_place(&self) -> Option<Vec3> {
        let mut place = Vec3::ZERO;
        ask!(self.handle, random_vacant(self.rng(), &mut place)).then_some(place)
    }

    /// The free cells of a grid at distance 1 that a step can reach, or the nodes of a graph that an
    /// edge leads to. A continuous space has none.
    pub fn adjacent(&self, place: Vec3) -> Vec<Vec3> {
        self.handle.adjacent(place)
    }

    /// One of the [`adjacent`](Self::adjacent) places, each as likely as another.
    #[inline]
    pub fn random_adjacent(&self, place: Vec3) -> Option<Vec3> {
        let mut drawn = Vec3::ZERO;
        ask!(self.handle, random_adjacent(&place, self.rng(), &mut drawn)).then_some(drawn)
    }

    /// The shortest way from one place to the other, across the seam of a torus if that is nearer.
    #[inline]
    pub fn offset(&self, from: Vec3, to: Vec3) -> Vec3 {
        if self.handle.scene().is_euclidean {
            return to - from;
        }
        let mut offset = Vec3::ZERO;
        ask!(self.handle, offset(&from, &to, &mut offset));
        offset
    }

    /// The distance between two places, as the space measures it. Walls do not lengthen it.
    #[inline]
    pub fn distance(&self, from: Vec3, to: Vec3) -> f64 {
        if self.handle.scene().is_euclidean {
            return (to - from).length();
        }
        ask!(self.handle, distance(&from, &to))
    }

    /// The connected, living agents within `radius` (inclusive) of a place, without the asker.
    ///
    /// An agent's sensors apply, as to its neighbours. Under strict locality it may only look within its own sensing radius.
    #[inline]
    pub fn near(&self, place: Vec3, radius: f64) -> Vec<Neighbour<'w>> {
        self.handle
            .near(place, radius, |place, offset, body| Neighbour::new(self.handle, place, offset, body))
    }
}
