//! What every kind of component can see: the clock, the space, the population and its own values.

mod others;

use std::cell::Cell;
use std::ops::Deref;

pub use others::{Neighbour, Other};

use crate::abi::{Address, OWN_SEAT, Port, give_up};
use crate::attribute::stored::Stored;
use crate::attribute::{Attribute, AttributeType};
use crate::geometry::{Bounds, Vec3};
use crate::id::{AgentId, GroupId};
use crate::message::UnknownAgent;
use crate::params::Refusal;
use crate::random::{Draw, Random};
use crate::time::{Clock, Time};

/// The queries that every context shares; each of them dereferences to this.
///
/// All methods take `&self` and return values that do not borrow the view, so calls nest freely.
#[derive(Clone, Copy)]
pub struct View<'w> {
    pub(crate) port: Port<'w>,
}

/// Time and chance.
impl<'w> View<'w> {
    /// The clock.
    #[inline]
    pub fn clock(&self) -> Clock {
        self.port.scene().clock
    }

    /// The current instant.
    #[inline]
    pub fn now(&self) -> Time {
        self.clock().now()
    }

    /// The component's own random stream.
    #[inline]
    pub fn rng(&self) -> &'w Random {
        self.port.random()
    }

    /// A draw from that stream: an `f64` in `[0, 1)`, a fair `bool`, or a `Vec3` of length 1.
    #[inline]
    pub fn random<T: Draw>(&self) -> T {
        T::draw(self.rng(), self.bounds().dimensions())
    }

    /// A uniformly random direction of length 1, flat in a flat space.
    pub fn random_direction(&self) -> Vec3 {
        self.random()
    }

    /// Ends the run with an error that names the component, the agent and the tick.
    pub fn fail(&self, reason: impl ToString) -> ! {
        give_up(reason.to_string())
    }
}

/// The space.
impl<'w> View<'w> {
    /// The box around the space.
    #[inline]
    pub fn bounds(&self) -> Bounds {
        self.port.scene().bounds
    }

    /// Whether the space is a torus.
    pub fn wraps(&self) -> bool {
        self.port.scene().wraps
    }

    /// On a torus, the same place within the bounds. In any other space, the place as it is.
    pub fn wrapped(&self, place: Vec3) -> Vec3 {
        if self.wraps() { self.bounds().wrap(place) } else { place }
    }

    /// Whether an agent could stand there.
    pub fn is_free(&self, place: Vec3) -> bool {
        self.port.is_free(place)
    }

    /// Whether a move from one place to the other would meet no wall or edge.
    pub fn is_clear(&self, from: Vec3, to: Vec3) -> bool {
        self.port.is_clear(from, to)
    }

    /// How many obstacles the straight line between two places passes through.
    pub fn walls_between(&self, from: Vec3, to: Vec3) -> u32 {
        self.port.walls_between(from, to)
    }

    /// A uniformly random free place. The run fails if there is none.
    pub fn random_free_place(&self) -> Vec3 {
        self.port.random_free(self.rng()).unwrap_or_else(|| self.fail("the space has no free place"))
    }

    /// The shortest way from one place to the other, across the seam of a torus if that is nearer.
    pub fn offset(&self, from: Vec3, to: Vec3) -> Vec3 {
        self.port.offset(from, to)
    }

    /// The distance between two places, as the space measures it. Walls do not lengthen it.
    pub fn distance(&self, from: Vec3, to: Vec3) -> f64 {
        self.port.distance(from, to)
    }

    /// The connected, living agents within `radius` (inclusive) of a place, without the asker.
    pub fn near(&self, place: Vec3, radius: f64) -> Vec<Neighbour<'w>> {
        self.port.near(place, radius, |offset, body| Neighbour::new(self.port, offset, body))
    }
}

/// The population.
impl<'w> View<'w> {
    /// The number of living agents.
    pub fn population(&self) -> usize {
        self.port.population()
    }

    /// The living agent with this id.
    pub fn agent(&self, id: AgentId) -> Option<Other<'w>> {
        self.living_at(&Address::of(id.0))
    }

    /// The living agent with this name.
    pub fn agent_named(&self, name: &str) -> Option<Other<'w>> {
        self.living_at(&Address::named(name))
    }

    fn living_at(&self, address: &Address) -> Option<Other<'w>> {
        self.port.find(address).filter(|body| body.is_alive()).map(|body| Other::new(self.port, body))
    }

    /// Every living agent, in the order of their ids.
    pub fn agents(&self) -> impl Iterator<Item = Other<'w>> + Clone + use<'w> {
        let port = self.port;
        let bodies = port.scene().bodies.get();
        let seated = port.scene().rows.get().iter().map(move |&row| &bodies[row as usize]);
        seated.filter(|body| body.is_alive()).map(move |body| Other::new(port, body))
    }

    /// The group with this name.
    pub fn group_named(&self, name: &str) -> Option<GroupId> {
        let scene = self.port.scene();
        (0..scene.groups.get().len() as u16).map(GroupId).find(|&group| scene.group_name(group) == name)
    }

    /// A group's name.
    pub fn group_name(&self, group: GroupId) -> &'w str {
        self.port.scene().group_name(group)
    }

    /// Whether any group declares this attribute.
    pub fn is_declared<T: AttributeType>(&self, attribute: Attribute<T>) -> bool {
        let scene = self.port.scene();
        scene.groups.get().iter().any(|group| scene.column(group.keys, attribute.key).is_some())
    }
}

/// The component's own attributes or metrics.
impl View<'_> {
    /// The value as last set, or `None` while it is unset. A role can read its fellow roles' too.
    #[inline]
    pub fn get<T: AttributeType>(&self, attribute: Attribute<T>) -> Option<T> {
        let number = self.port.value(attribute.key)?.get();
        (!number.is_nan()).then(|| T::restore(number, || self.port.text(OWN_SEAT, attribute.key)))
    }

    /// Sets a declared attribute. Others see the new value after the next Apply.
    #[inline]
    pub fn set<T: AttributeType>(&self, attribute: Attribute<T>, value: impl Into<T>) {
        match value.into().store() {
            Stored::Number(number) => self.slot(attribute).set(finite(attribute.name, number)),
            Stored::Text(text) => {
                self.slot(attribute).set(1.0);
                self.port.set_text(attribute.key, &text);
            }
        }
    }

    /// Adds to a declared number, which counts as 0 while unset.
    #[inline]
    pub fn add(&self, attribute: Attribute<f64>, amount: f64) {
        let slot = self.slot(attribute);
        let sum = slot.get() + amount;
        slot.set(if sum.is_finite() {
            sum
        } else {
            finite(attribute.name, if slot.get().is_nan() { amount } else { sum })
        });
    }

    /// Makes a declared attribute unset again.
    pub fn unset<T: AttributeType>(&self, attribute: Attribute<T>) {
        self.slot(attribute).set(f64::NAN);
    }

    #[inline]
    fn slot<T>(&self, attribute: Attribute<T>) -> &Cell<f64> {
        self.port.own_value(attribute.key).unwrap_or_else(|| undeclared(attribute.name))
    }
}

#[inline]
fn finite(name: &str, number: f64) -> f64 {
    #[cold]
    fn refuse(name: &str, number: f64) -> ! {
        give_up(format!("it set `{name}` to {number}"))
    }
    if number.is_finite() { number } else { refuse(name, number) }
}

#[cold]
fn undeclared(name: &str) -> ! {
    give_up(format!("it set the attribute `{name}`, which it does not declare"))
}

/// The context of a component that has no body: the shared [`View`] and its parameters.
pub struct Overview<'w, P> {
    view: View<'w>,
    params: &'w P,
}

impl<'w, P> Overview<'w, P> {
    pub(crate) fn new(port: Port<'w>, params: &'w P) -> Self {
        Self { view: View { port }, params }
    }

    /// The component's parameters.
    pub fn params(&self) -> &'w P {
        self.params
    }

    /// The agent that a parameter names, or the refusal of that parameter.
    pub fn agent_for(&self, parameter: &str, name: &str) -> Result<Other<'w>, Refusal> {
        self.agent_named(name).ok_or_else(|| {
            let example = self.agents().next().map(|agent| format!("; names are like `{}`", agent.name()));
            Refusal::of(parameter, format!("{}{}", UnknownAgent(name.into()), example.unwrap_or_default()))
        })
    }
}

impl<'w, P> Deref for Overview<'w, P> {
    type Target = View<'w>;

    fn deref(&self) -> &View<'w> {
        &self.view
    }
}
