//! The agents' bodies, identities and groups.

use std::fmt;
use std::sync::Arc;

use super::attributes::Attributes;
use super::numbering::Numbering;
use crate::abi::{Body, GroupFacts, Span};
use crate::geometry::Vec3;
use crate::id::{AgentId, GroupId};
use crate::input;
use crate::neighbours::{Radius, Seating};

/// An agent's name: its group's, a dash, and its number within the group.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Name {
    group: Arc<str>,
    number: u64,
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}-{}", self.group, self.number)
    }
}

pub(crate) struct Members {
    pub name: Arc<str>,
    pub sensing: Radius,
    /// The number in each one's name, and its seat. Both ascend.
    pub numbers: Numbering,
    pub seats: Vec<u32>,
    pub living: usize,
}

#[derive(Default)]
pub(crate) struct Population {
    /// By row. The dead stay, flagged.
    pub bodies: Vec<Body>,
    /// The row of each seat.
    pub rows: Vec<u32>,
    /// The id of each seat.
    pub ids: Numbering,
    pub attributes: Attributes,
    /// In the order of their names.
    pub groups: Vec<Members>,
    pub facts: Vec<GroupFacts>,
    pub group_names: String,
    pub group_name_spans: Vec<Span>,
    pub living: usize,
}

/// What a name leads to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Named {
    Seat(u32),
    /// An agent that has died and is no longer held.
    Gone,
    NoOne,
}

impl Population {
    pub fn add_group(&mut self, name: &str, facts: GroupFacts) -> GroupId {
        let start = self.group_names.len() as u32;
        self.group_names += name;
        self.group_name_spans.push(Span { start, end: self.group_names.len() as u32 });
        self.facts.push(facts);
        let (sensing, numbers) = (Radius::new(facts.sensing), Numbering::default());
        self.groups.push(Members { name: name.into(), sensing, numbers, seats: Vec::new(), living: 0 });
        GroupId(self.groups.len() as u16 - 1)
    }

    /// Adds an agent at rest, with every attribute unset, and returns the number in its name.
    pub fn add(&mut self, group: GroupId, position: Vec3) -> u64 {
        let (members, values) = (&mut self.groups[group.index()], &mut self.attributes.values);
        let (seat, member) = (self.rows.len() as u32, members.seats.len() as u32);
        self.rows.push(self.bodies.len() as u32);
        let attributes = values.len() as u32;
        self.bodies.push(Body { position, velocity: Vec3::ZERO, seat, member, attributes, group, flags: 0 });
        values.resize(values.len() + self.facts[group.index()].keys.range().len(), f64::NAN);
        self.ids.issue(1);
        self.living += 1;
        members.living += 1;
        members.seats.push(seat);
        members.numbers.issue(1).start
    }

    #[inline]
    pub fn seating(&self) -> Seating<'_> {
        Seating { bodies: &self.bodies, rows: &self.rows }
    }

    #[inline]
    pub fn body(&self, seat: u32) -> &Body {
        &self.bodies[self.rows[seat as usize] as usize]
    }

    #[inline]
    pub fn id(&self, seat: u32) -> AgentId {
        AgentId(self.ids.held()[seat as usize])
    }

    #[inline]
    pub fn keys(&self, group: GroupId) -> Span {
        self.facts[group.index()].keys
    }

    /// The living, in the order of their ids.
    pub fn in_id_order(&self) -> impl Iterator<Item = &Body> + Clone {
        self.rows.iter().map(|&row| &self.bodies[row as usize]).filter(|body| body.is_alive())
    }

    pub fn living_seat(&self, id: AgentId) -> Option<u32> {
        self.ids.index_of(id.0).filter(|&seat| self.body(seat).is_alive())
    }

    /// The number in an agent's name.
    pub fn number(&self, body: &Body) -> u64 {
        let Members { seats, numbers, .. } = &self.groups[body.group.index()];
        // Until there are births, a group's seats are one unbroken run.
        let guess = (body.seat - seats[0]) as usize;
        let is_right = seats.get(guess) == Some(&body.seat);
        numbers.held()[if is_right { guess } else { seats.partition_point(|&seat| seat < body.seat) }]
    }

    /// Lays attributes and members out in the order of the rows. Returns, for each group, the former
    /// place of each of its members.
    pub fn repack(&mut self) -> Vec<Vec<u32>> {
        let mut orders: Vec<Vec<u32>> =
            self.groups.iter().map(|group| Vec::with_capacity(group.seats.len())).collect();
        let mut values = Vec::with_capacity(self.attributes.values.len());
        for body in &mut self.bodies {
            let (order, start) = (&mut orders[body.group.index()], values.len() as u32);
            values.extend(self.attributes.of(body, self.facts[body.group.index()].keys).iter().copied());
            order.push(body.member);
            (body.member, body.attributes) = (order.len() as u32 - 1, start);
        }
        self.attributes.values = values;
        orders
    }

    pub fn name(&self, seat: u32) -> Name {
        let body = self.body(seat);
        Name { group: self.groups[body.group.index()].name.clone(), number: self.number(body) }
    }

    pub fn group_named(&self, name: &str) -> Option<GroupId> {
        self.groups.binary_search_by(|group| (*group.name).cmp(name)).ok().map(|index| GroupId(index as u16))
    }

    pub fn named(&self, name: &str) -> Named {
        let parsed = name.rsplit_once('-').and_then(|(group, digits)| {
            let is_plain = digits == "0" || !digits.starts_with(['0', '+']);
            Some((
                &self.groups[self.group_named(group)?.index()],
                digits.parse::<u64>().ok().filter(|_| is_plain)?,
            ))
        });
        match parsed {
            Some((members, number)) if number < members.numbers.issued() => members
                .numbers
                .index_of(number)
                .map_or(Named::Gone, |member| Named::Seat(members.seats[member as usize])),
            _ => Named::NoOne,
        }
    }

    /// The complaint about a name that is neither an agent's nor a group's.
    pub fn unknown(&self, name: &str) -> String {
        let ends = |group: &Members| {
            let last = group.numbers.issued().checked_sub(1);
            let agents =
                last.into_iter().flat_map(|last| [0, last]).map(|number| format!("{}-{number}", group.name));
            let mut names: Vec<String> = [group.name.to_string()].into_iter().chain(agents).collect();
            names.dedup();
            names
        };
        let known: Vec<String> = self.groups.iter().flat_map(ends).collect();
        input::unknown("agent or group", name, known.iter().map(String::as_str))
    }

    pub fn unknown_group(&self, name: &str) -> String {
        input::unknown("group", name, self.groups.iter().map(|group| &*group.name))
    }

    /// Names the agents that come up most often, for an error.
    pub fn culprits(&self, seats: impl Iterator<Item = u32>) -> String {
        const NAMED: usize = 4;
        let mut counts = vec![0_usize; self.rows.len()];
        for seat in seats.filter(|&seat| (seat as usize) < self.rows.len()) {
            counts[seat as usize] += 1;
        }
        let mut ranked: Vec<u32> =
            (0..self.rows.len() as u32).filter(|&seat| counts[seat as usize] > 0).collect();
        ranked.sort_by_key(|&seat| std::cmp::Reverse(counts[seat as usize]));
        let names: Vec<String> = ranked.iter().take(NAMED).map(|&seat| self.name(seat).to_string()).collect();
        match ranked.len() {
            0 => "code outside the world".into(),
            count if count > NAMED => format!("{} and {} more", names.join(", "), count - NAMED),
            _ => names.join(", "),
        }
    }
}
