//! Reading a world from outside.

use super::World;
use crate::abi::Body;
use crate::agent::Agent;
use crate::attribute::stored::Storable;
use crate::attribute::{Attribute, AttributeKind, AttributeType};
use crate::engine::attributes::AttributeValue;
use crate::engine::digest::{Digest, Digester};
use crate::engine::error::RunError;
use crate::engine::goal::Outcome;
use crate::engine::metrics;
use crate::engine::population::{Name, Named, Population};
use crate::engine::post::MessageCounts;
use crate::engine::solo::Solo;
use crate::geometry::Vec3;
use crate::id::AgentId;
use crate::plugin::Component;
use crate::space::Space;
use crate::time::Clock;

impl World {
    /// The clock.
    #[inline]
    pub fn clock(&self) -> Clock {
        self.engine.swarm.clock
    }

    /// The space.
    pub fn space(&self) -> &dyn Space {
        &*self.engine.swarm.space
    }

    /// The number of living agents.
    #[inline]
    pub fn population(&self) -> usize {
        self.engine.swarm.population.living
    }

    /// Each group's name and number of living agents.
    pub fn groups(&self) -> impl Iterator<Item = (&str, usize)> {
        self.engine.swarm.population.groups.iter().map(|group| (&*group.name, group.living))
    }

    /// The living agents, in the order of their ids.
    pub fn agents(&self) -> impl Iterator<Item = AgentView<'_>> {
        self.engine.swarm.population.in_id_order().map(|body| AgentView { world: self, body })
    }

    /// The living agent with this id.
    pub fn agent(&self, id: AgentId) -> Option<AgentView<'_>> {
        let population = &self.engine.swarm.population;
        population.living_seat(id).map(|seat| AgentView { world: self, body: population.body(seat) })
    }

    /// The living agent with this name.
    pub fn agent_named(&self, name: &str) -> Option<AgentView<'_>> {
        let population = &self.engine.swarm.population;
        if let Named::Seat(seat) = population.named(name) { self.agent(population.id(seat)) } else { None }
    }

    /// Every attribute that a group declares.
    pub fn attributes(&self) -> impl Iterator<Item = (&str, AttributeKind)> {
        self.columns.attributes.iter().map(|(name, kind)| (name.as_str(), *kind))
    }

    /// What has become of the messages so far.
    #[inline]
    pub fn messages(&self) -> MessageCounts {
        self.engine.post.counts()
    }

    /// How the objective stands, if there is one.
    #[inline]
    pub fn objective(&self) -> Option<&Outcome> {
        self.engine.goal.as_ref().map(|goal| &goal.outcome)
    }

    /// The components in use: each group's algorithms, the objective and the communication model.
    pub fn components(&self) -> impl Iterator<Item = &Component> {
        let solos = self.judges().chain([self.engine.post.model()]).map(|solo| &solo.role);
        self.engine.cast.roles.iter().flatten().chain(solos).map(|role| role.instance.component())
    }

    /// The components that declare metrics.
    fn judges(&self) -> impl Iterator<Item = &Solo> {
        self.engine.goal.iter().map(|goal| &goal.solo)
    }

    /// How many threads have been at work.
    pub fn threads(&self) -> usize {
        self.engine.cast.workers.threads()
    }

    /// The names of the metrics, which never change.
    pub fn metric_names(&self) -> impl Iterator<Item = String> {
        self.columns.metrics()
    }

    /// Computes every metric for the current state. One that is undefined, such as a mean over no
    /// agents, is `None`.
    pub fn metrics(&self) -> Vec<(String, Option<f64>)> {
        let swarm = &self.engine.swarm;
        let statistics = self.columns.numeric().flat_map(|name| metrics::statistics(&swarm.population, name));
        let declared = self.judges().flat_map(Solo::metrics);
        self.metric_names()
            .zip(metrics::built_in(swarm).into_iter().chain(statistics).chain(declared))
            .collect()
    }

    /// A fingerprint of the whole state: clock, bodies, attributes, private states, random counters,
    /// timers, faults and queued messages. It fails if a private state cannot be serialised.
    pub fn digest(&self) -> Result<Digest, RunError> {
        self.check_failure()?;
        let engine = &self.engine;
        let mut digester = Digester::new(&engine.swarm);
        digester.add_agents(&engine.cast.roles, &engine.proximity, &engine.post)?;
        engine.timers.queued().for_each(|timer| digester.add(&timer));
        digester.add_messages(&engine.post)?;
        digester.add(&engine.faults);
        digester.add(&self.objective().map(|outcome| outcome.met.map(|moment| moment.time)));
        self.judges().try_for_each(|solo| digester.add_solo(solo))?;
        Ok(digester.finish())
    }
}

/// One agent, as code outside the world sees it.
#[derive(Clone, Copy)]
pub struct AgentView<'w> {
    world: &'w World,
    body: &'w Body,
}

impl<'w> AgentView<'w> {
    fn population(&self) -> &'w Population {
        &self.world.engine.swarm.population
    }

    /// Its id.
    pub fn id(&self) -> AgentId {
        self.population().id(self.body.seat)
    }

    /// Its name.
    pub fn name(&self) -> Name {
        self.population().name(self.body.seat)
    }

    /// Its group's name.
    pub fn group(&self) -> &'w str {
        &self.population().groups[self.body.group.index()].name
    }

    /// Where it really is.
    pub fn position(&self) -> Vec3 {
        self.body.position
    }

    /// Where the swarm last knew it to be: its position, or where it was when its outage began.
    pub fn last_reported_position(&self) -> Vec3 {
        self.world.engine.faults.last_reported(self.id()).unwrap_or(self.position())
    }

    /// Its velocity, per second.
    pub fn velocity(&self) -> Vec3 {
        self.body.velocity
    }

    /// False while an outage covers it.
    pub fn is_connected(&self) -> bool {
        self.body.is_connected()
    }

    /// An attribute by name, or `None` if it is unset or the agent has no such attribute.
    pub fn attribute(&self, name: &str) -> Option<AttributeValue<'w>> {
        let (attributes, keys) = (&self.population().attributes, self.population().keys(self.body.group));
        let column = attributes.declared[keys.range()].iter().position(|(declared, _)| declared == name)?;
        attributes.value(self.id(), self.body, keys, column)
    }

    /// An attribute by its handle.
    pub fn get<T: AttributeType>(&self, attribute: Attribute<T>) -> Option<T> {
        let (attributes, keys) = (&self.population().attributes, self.population().keys(self.body.group));
        let column = attributes.keys[keys.range()].iter().position(|&key| key == attribute.key)?;
        let number = attributes.of(self.body, keys)[column];
        (!number.is_nan())
            .then(|| Storable::restore(number, || attributes.text(self.id(), attribute.key).into()))
    }

    /// A copy of the private state of the role at this place in its group's list, made by
    /// serialising it. `None` if there is no such role or its state does not read as an `A`.
    pub fn state<A: Agent>(&self, role: usize) -> Option<A> {
        let mut bytes = Vec::new();
        let role = self.world.engine.cast.roles[self.body.group.index()].get(role)?;
        role.states.save(self.body.member as usize, &mut bytes).ok()?;
        postcard::take_from_bytes(&bytes).ok().filter(|(_, rest)| rest.is_empty()).map(|(state, _)| state)
    }
}
