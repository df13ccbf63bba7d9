//! Read-only views of other agents.

use std::ops::Deref;

use super::View;
use crate::abi::Body;
use crate::guest::CallHandle;
use crate::values::{AgentId, Attribute, AttributeType, GroupId, Vec3};

/// An agent as others see it: as it was after the last Apply.
#[derive(Clone, Copy)]
pub struct Other<'w> {
    /// Its id.
    pub id: AgentId,
    /// Its group.
    pub group: GroupId,
    /// Where it is.
    pub position: Vec3,
    /// Its velocity, per second.
    pub velocity: Vec3,
    body: &'w Body,
    handle: CallHandle<'w>,
}

impl<'w> Other<'w> {
    #[inline]
    pub(crate) fn new(handle: CallHandle<'w>, body: &'w Body) -> Self {
        let Body { position, velocity, group, .. } = *body;
        Self { id: handle.id_of(body), group, position, velocity, body, handle }
    }

    /// Its name, such as `drone-3`.
    pub fn name(&self) -> String {
        self.handle.name(self.body.seat)
    }

    /// False only for the dead of [`View::agents_with_dead`](crate::View::agents_with_dead).
    #[inline]
    pub fn is_alive(&self) -> bool {
        self.body.is_alive()
    }

    /// False while an outage covers it.
    #[inline]
    pub fn is_connected(&self) -> bool {
        self.body.is_connected()
    }

    /// The angle from +x in which it faces, from −π to π. A point with no heading faces along its velocity.
    pub fn heading(&self) -> f64 {
        self.handle.robot(self.body.seat).heading
    }

    /// The radius of its body, or 0 if it is a point.
    pub fn radius(&self) -> f64 {
        self.handle.robot(self.body.seat).radius
    }

    /// The share of its battery that is left, or 1 if it has none.
    pub fn charge(&self) -> f64 {
        self.handle.robot(self.body.seat).charge
    }

    /// The goal that its start file gives it.
    pub fn goal(&self) -> Option<Vec3> {
        self.handle.goal(self.body.seat)
    }

    /// One of its attributes, or `None` if that is unset or its group has no such attribute.
    #[inline]
    pub fn get<T: AttributeType>(&self, attribute: Attribute<T>) -> Option<T> {
        let scene = self.handle.scene();
        let column = scene.column(scene.groups.get()[self.group.index()].keys, attribute.key)?;
        let number = scene.attributes.get()[self.body.attributes as usize + column];
        (!number.is_nan()).then(|| T::restore(number, || self.handle.text(self.body.seat, attribute.key)))
    }
}

/// An agent that is in range, as the asker's sensors perceive it. It dereferences to [`Other`].
#[derive(Clone, Copy)]
pub struct Neighbour<'w> {
    /// The shortest way from the asker to it, across the seam of a torus if that is nearer.
    /// On a graph, its `x` is the number of hops.
    pub offset: Vec3,
    other: Other<'w>,
}

impl<'w> Neighbour<'w> {
    /// The agent at an offset from a place, as the asker perceives it.
    #[inline]
    pub(crate) fn new(handle: CallHandle<'w>, from: Vec3, offset: Vec3, body: &'w Body) -> Self {
        let mut neighbour = Self::as_it_is(handle, offset, body);
        if handle.perceives() {
            (neighbour.other.position, neighbour.other.velocity) = perceived(handle, from + offset, body);
        }
        neighbour
    }

    #[inline]
    pub(super) fn as_it_is(handle: CallHandle<'w>, offset: Vec3, body: &'w Body) -> Self {
        Self { offset, other: Other::new(handle, body) }
    }
}

/// The position and the velocity of a neighbour that seems to be at a place.
#[cold]
#[inline(never)]
fn perceived(handle: CallHandle, place: Vec3, body: &Body) -> (Vec3, Vec3) {
    (View { handle }.wrapped(place), handle.robot(body.seat).velocity)
}

impl<'w> Deref for Neighbour<'w> {
    type Target = Other<'w>;

    #[inline]
    fn deref(&self) -> &Other<'w> {
        &self.other
    }
}
