//! A fingerprint of everything that decides a world's future, and of nothing else.

use std::fmt;

use serde::{Serialize, Serializer};
use xxhash_rust::xxh3::Xxh3;

use super::error::RunError;
use super::journal::NO_AGENT;
use super::outbox::{Letter, Outbox};
use super::post::Post;
use super::proximity::Proximity;
use super::solo::Solo;
use super::swarm::Swarm;
use crate::plugin::Role;

/// A 64-bit fingerprint of a world's state. It prints as 16 hexadecimal digits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Digest(u64);

impl fmt::Display for Digest {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{:016x}", self.0)
    }
}

impl Serialize for Digest {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

pub(crate) struct Digester<'a> {
    swarm: &'a Swarm,
    hasher: Xxh3,
    buffer: Vec<u8>,
}

impl<'a> Digester<'a> {
    pub fn new(swarm: &'a Swarm) -> Self {
        let mut digester = Self { swarm, hasher: Xxh3::new(), buffer: Vec::new() };
        digester.add(&(swarm.clock, swarm.population.living, swarm.population.ids.issued()));
        digester
    }

    pub fn add(&mut self, value: &impl Serialize) {
        self.buffer.clear();
        postcard::to_io(value, &mut self.buffer).expect("the engine's own state can be encoded");
        self.hasher.update(&self.buffer);
    }

    /// Seats depend on when the dead were cleared away, so only ids go in.
    fn party(&self, seat: u32) -> u64 {
        let population = &self.swarm.population;
        if (seat as usize) < population.rows.len() {
            population.id(seat).0
        } else {
            u64::MAX - u64::from(!seat)
        }
    }

    pub fn add_agents(
        &mut self,
        roles: &[Vec<Role>],
        proximity: &Proximity,
        post: &Post,
    ) -> Result<(), RunError> {
        let population = &self.swarm.population;
        let held = population.rows.iter().map(|&row| &population.bodies[row as usize]);
        for body in held.filter(|body| body.is_alive() || self.swarm.society.keeps_dead) {
            let (id, keys, group) =
                (population.id(body.seat), population.keys(body.group), body.group.index());
            let values = population.attributes.of(body, keys);
            let identity = (id, body.group, population.number(body));
            self.add(&(identity, body.position, body.velocity, body.flags, values, post.sent_by(body.seat)));
            for (&key, _) in population.attributes.keys[keys.range()]
                .iter()
                .zip(values)
                .filter(|(_, value)| !value.is_nan())
            {
                self.add(&population.attributes.text(id, key));
            }
            for &seat in proximity.remembered(group, body.seat) {
                self.add(&population.id(seat));
            }
            for role in &roles[group] {
                self.add_state(role, body.member as usize, Some(body.seat))?;
            }
        }
        Ok(())
    }

    pub fn add_solo(&mut self, solo: &Solo) -> Result<(), RunError> {
        self.add(&solo.values);
        (0..solo.role.members()).try_for_each(|member| self.add_state(&solo.role, member, None))
    }

    /// The numbers that the next newborns will get, and the environment's fields and texts.
    pub fn add_commons(&mut self) {
        let Swarm { population, commons, .. } = self.swarm;
        population.groups.iter().for_each(|group| self.add(&group.numbers.issued()));
        commons.cells.chunks(1024).for_each(|cells| self.add(&cells));
        self.add(&commons.texts);
    }

    fn add_state(&mut self, role: &Role, member: usize, seat: Option<u32>) -> Result<(), RunError> {
        self.add(role.random(member));
        role.states.save(member, &mut self.buffer).map_err(|why| {
            self.swarm.failure_of(
                role.name(),
                seat.unwrap_or(NO_AGENT),
                format!("its state cannot be serialised: {why}"),
            )
        })?;
        self.hasher.update(&self.buffer);
        self.hasher.update(&(self.buffer.len() as u64).to_le_bytes());
        Ok(())
    }

    pub fn add_messages(&mut self, post: &Post) {
        let mut unsent = post.outbox.letters.clone();
        unsent.sort_by_key(|letter| letter.sender);
        unsent.iter().for_each(|letter| self.add_letter(&post.outbox, letter));
        for parcel in post.in_flight() {
            for leg in parcel.legs_left() {
                self.add(&(parcel.sent, leg.arrival, parcel.numbers[leg.letter as usize]));
                self.add_letter(&parcel.outbox, &parcel.outbox.letters[leg.letter as usize]);
                for &row in &parcel.receivers[leg.receivers.range()] {
                    self.add(&self.party(self.swarm.population.bodies[row as usize].seat));
                }
            }
        }
    }

    fn add_letter(&mut self, outbox: &Outbox, letter: &Letter) {
        self.add(&(self.party(letter.sender), self.party(letter.to), letter.kind, letter.end - letter.start));
        self.hasher.update(&outbox.bytes[letter.start..letter.end]);
    }

    pub fn finish(self) -> Digest {
        Digest(self.hasher.digest())
    }
}
