//! Answers a component's questions during a call, and takes down what it asks for.

use std::sync::Arc;

use super::effects::{Cause, Effects, TimerOrder};
use super::outbox::Letter;
use super::population::Named;
use super::swarm::Swarm;
use crate::abi::{Address, OWN_SEAT, Trouble};
use crate::geometry::{Point, Vec3};
use crate::id::{AgentId, Timer};
use crate::neighbours::{Hits, Radius};
use crate::plugin::{Lists, Role, Services};
use crate::space::Space;
use crate::time::Duration;

/// Neighbour lists are filled until they hold this many entries, which bounds their memory however
/// crowded the world is.
const LIST_BUDGET: usize = 4096;

/// One thread's buffers for answers, and its output.
#[derive(Default)]
pub(crate) struct Desk {
    neighbours: Hits,
    /// Where the list of each draft from `first_listed` on starts, and then where the last one ends.
    starts: Vec<u32>,
    first_listed: usize,
    near: Hits,
    near_starts: [u32; 2],
    /// The reasons that a communication model has given for losses.
    pub reasons: Vec<Arc<str>>,
    pub effects: Effects,
}

impl Desk {
    /// Forgets the neighbour lists, which all the calls for one set of drafts share.
    #[inline]
    pub fn turn_to_new_drafts(&mut self) {
        self.starts.clear();
    }
}

pub(crate) struct Session<'a> {
    swarm: &'a Swarm,
    role: &'a Role,
    /// The row of each draft; empty for a component that has no body.
    rows: &'a [u32],
    desk: &'a mut Desk,
    /// Why the call failed: the first reason given.
    pub cause: Option<Cause>,
}

impl<'a> Session<'a> {
    #[inline]
    pub fn new(swarm: &'a Swarm, role: &'a Role, rows: &'a [u32], desk: &'a mut Desk) -> Self {
        Self { swarm, role, rows, desk, cause: None }
    }

    /// Why the call failed, given that it did.
    pub fn into_cause(mut self) -> Cause {
        self.fail(Trouble::ERROR, "", "it gave no reason");
        self.cause.expect("set just above")
    }

    #[inline]
    fn seat(&self, draft: usize) -> u32 {
        self.swarm.population.bodies[self.rows[draft] as usize].seat
    }

    /// Makes sure that the lists cover a draft. Those that already do stay where they are.
    #[inline]
    fn list_neighbours(&mut self, draft: usize) {
        let (Swarm { population, sensing, space, .. }, Desk { neighbours: hits, starts, first_listed, .. }) =
            (self.swarm, &mut *self.desk);
        if draft.wrapping_sub(*first_listed) < starts.len().saturating_sub(1) {
            return;
        }
        let index = sensing.index(population.seating());
        (*first_listed, hits.len) = (draft, 0);
        starts.clear();
        starts.push(0);
        for &row in &self.rows[draft..] {
            let body = &population.bodies[row as usize];
            if body.is_sensed() {
                index.query(
                    &**space,
                    body.position,
                    population.groups[body.group.index()].sensing,
                    row,
                    hits,
                );
            }
            starts.push(hits.len as u32);
            if hits.len >= LIST_BUDGET {
                break;
            }
        }
    }

    /// A broadcast that carries as far as its sender senses reaches just its neighbours. Finding
    /// them now is parallel and local, and often done already.
    #[inline]
    fn note_reach(&mut self, draft: usize) {
        if self.swarm.broadcasts_reach_neighbours
            && self.desk.effects.outbox.reached.len() < self.swarm.limits.messages / 2
        {
            self.list_neighbours(draft);
            let Desk { neighbours, starts, first_listed, effects, .. } = &mut *self.desk;
            let rows = &neighbours.tags()
                [starts[draft - *first_listed] as usize..starts[draft - *first_listed + 1] as usize];
            effects.outbox.note_reach(rows);
        }
    }

    fn order_timer(&mut self, draft: usize, timer: Timer, schedule: Option<(Duration, Duration)>) {
        let order = TimerOrder { seat: self.seat(draft), role: self.role.index(), timer, schedule };
        self.desk.effects.timers.push(order);
        if self.desk.effects.timers.len() > self.swarm.limits.messages {
            self.cause.get_or_insert(Cause::Flood);
        }
    }

    fn addressee(&self, address: &Address) -> Named {
        let population = &self.swarm.population;
        match address.id {
            Address::BY_NAME => population.named(&address.name.text()),
            id => population.ids.index_of(id).map_or(Named::Gone, Named::Seat),
        }
    }
}

impl Services for Session<'_> {
    fn fail(&mut self, trouble: Trouble, parameter: &str, message: &str) {
        let (component, parameter, message) = (self.role.name().into(), parameter.into(), message.into());
        self.cause.get_or_insert(Cause::Component { trouble, component, parameter, message });
    }

    fn has_failed(&self) -> bool {
        self.cause.is_some()
    }

    fn space(&self) -> &dyn Space {
        &*self.swarm.space
    }

    fn neighbours(&mut self, draft: usize) -> Lists<'_> {
        self.list_neighbours(draft);
        let Desk { neighbours: hits, starts, first_listed, .. } = &*self.desk;
        Lists { starts: &starts[draft - first_listed..], offsets: hits.offsets(), rows: hits.tags() }
    }

    fn near(&mut self, draft: usize, place: Vec3, radius: f64) -> Lists<'_> {
        let Swarm { population, sensing, space, bounds, .. } = self.swarm;
        let asker = self.rows.get(draft).copied();
        self.desk.near.len = 0;
        if !place.is_finite() || radius.is_nan() || radius < 0.0 {
            self.fail(
                Trouble::ERROR,
                "",
                &format!("it looked for agents within {radius} of {}", Point(place)),
            );
        } else if asker.is_none_or(|row| population.bodies[row as usize].is_connected()) {
            let place = if bounds.dimensions() == 2 { place.with_z(bounds.min().z) } else { place };
            let place = if self.swarm.wraps { bounds.wrap(place) } else { place };
            let index = sensing.index(population.seating());
            index.query(&**space, place, Radius::new(radius), asker.unwrap_or(u32::MAX), &mut self.desk.near);
        }
        let Desk { near: hits, near_starts: starts, .. } = &mut *self.desk;
        starts[1] = hits.len as u32;
        Lists { starts, offsets: hits.offsets(), rows: hits.tags() }
    }

    fn population(&mut self, _: usize) -> u64 {
        self.swarm.population.living as u64
    }

    fn find(&mut self, _: usize, address: &Address) -> Option<u32> {
        if let Named::Seat(seat) = self.addressee(address) { Some(seat) } else { None }
    }

    fn name(&self, seat: u32) -> String {
        self.swarm.population.name(seat).to_string()
    }

    fn text(&self, draft: usize, seat: u32, key: u64) -> &str {
        let population = &self.swarm.population;
        if seat != OWN_SEAT {
            return population.attributes.text(population.id(seat), key);
        }
        // Writes by this call's agents are the newest, so the search ends soon.
        let (seat, drafted) = (self.seat(draft), self.desk.effects.texts.iter().rev());
        let mut of_this_call =
            drafted.take_while(|(writer, ..)| self.rows.contains(&population.rows[*writer as usize]));
        let written = of_this_call.find(|&&(writer, written_key, _)| (writer, written_key) == (seat, key));
        written.map_or_else(|| self.text(draft, seat, key), |(.., text)| text)
    }

    fn set_text(&mut self, draft: usize, key: u64, text: &str) {
        let seat = self.seat(draft);
        self.desk.effects.texts.push((seat, key, text.to_owned()));
    }

    #[inline]
    fn send(&mut self, draft: usize, to: &Address, kind: u64, bytes: &[u8]) -> bool {
        let to = match to.id {
            Address::EVERYONE => Letter::EVERYONE,
            id if id == AgentId::OUTSIDE.0 => Letter::OUTSIDE,
            _ => match self.addressee(to) {
                Named::Seat(seat) => seat,
                Named::Gone => Letter::GONE,
                Named::NoOne => return false,
            },
        };
        let sender = self.seat(draft);
        let outbox = &mut self.desk.effects.outbox;
        outbox.push(sender, to, kind, bytes);
        if outbox.letters.len() > self.swarm.limits.messages {
            self.cause.get_or_insert(Cause::Flood);
        }
        if to == Letter::EVERYONE {
            self.note_reach(draft);
        }
        self.cause.is_none()
    }

    fn set_timer(&mut self, draft: usize, timer: Timer, after: Duration, period: Duration) {
        self.order_timer(draft, timer, Some((after, period)));
    }

    fn cancel_timer(&mut self, draft: usize, timer: Timer) {
        self.order_timer(draft, timer, None);
    }

    fn tell(&mut self, agent: AgentId) {
        self.desk.effects.told.push(agent);
    }

    fn reason(&mut self, reason: &[u8]) -> u32 {
        let reasons = &mut self.desk.reasons;
        let known = reasons.iter().position(|known| known.as_bytes() == reason);
        known.unwrap_or_else(|| {
            reasons.push(String::from_utf8_lossy(reason).into());
            reasons.len() - 1
        }) as u32
    }
}
