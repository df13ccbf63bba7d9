//! The timers that agents have set.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::effects::TimerOrder;
use super::population::Population;
use crate::abi::DueTimer;
use crate::id::{AgentId, Timer};
use crate::time::{Duration, Time};

/// When a timer is due, and how many were set before it.
type Turn = (Time, u64);

/// Whose timer it is: the agent, the role and the label.
type Owner = (AgentId, u32, Timer);

const FIRST: Turn = (Time::ZERO, 0);
const LAST: Turn = (Time::NEVER, u64::MAX);

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Armed {
    owner: Owner,
    /// Zero for a timer that fires once.
    period: Duration,
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Timers {
    queue: BTreeMap<Turn, Armed>,
    by_owner: BTreeSet<(Owner, Turn)>,
    set_so_far: u64,
}

impl Timers {
    #[inline]
    pub fn next(&self) -> Option<Time> {
        self.queue.first_key_value().map(|(turn, _)| turn.0)
    }

    pub fn len(&self) -> usize {
        self.queue.len()
    }

    /// The timers in the order in which they are due.
    pub fn queued(&self) -> impl Iterator<Item = (Time, Armed)> {
        self.queue.iter().map(|(turn, armed)| (turn.0, *armed))
    }

    pub fn owners(&self) -> impl Iterator<Item = AgentId> {
        self.queue.values().map(|armed| armed.owner.0)
    }

    pub fn obey(&mut self, order: TimerOrder, population: &Population, now: Time) {
        let (id, TimerOrder { role, timer, .. }) = (population.id(order.seat), order);
        if let Some((after, period)) = order.schedule {
            self.arm((now + after, self.set_so_far), Armed { owner: (id, role, timer), period });
            self.set_so_far += 1;
        } else {
            self.cancel((id, role, timer), (id, role, timer));
            self.cancel((id, DueTimer::EVERY_ROLE, timer), (id, DueTimer::EVERY_ROLE, timer));
        }
    }

    fn arm(&mut self, turn: Turn, armed: Armed) {
        self.queue.insert(turn, armed);
        self.by_owner.insert((armed.owner, turn));
    }

    fn cancel(&mut self, first: Owner, last: Owner) {
        for (_, turn) in self.by_owner.extract_if((first, FIRST)..=(last, LAST), |_| true) {
            self.queue.remove(&turn);
        }
    }

    #[inline]
    pub fn cancel_all_of(&mut self, agent: AgentId) {
        if !self.queue.is_empty() {
            self.cancel((agent, 0, Timer(0)), (agent, u32::MAX, Timer(u32::MAX)));
        }
    }

    /// Replaces `due` with the timers that fire now, by row and then in the order they were set.
    pub fn take_due(&mut self, population: &Population, now: Time, due: &mut Vec<(u32, DueTimer)>) {
        due.clear();
        while let Some(entry) = self.queue.first_entry().filter(|entry| entry.key().0 <= now) {
            let (turn, armed @ Armed { owner: (id, role, timer), period }) = entry.remove_entry();
            self.by_owner.remove(&(armed.owner, turn));
            if let Some(seat) = population.living_seat(id) {
                due.push((population.rows[seat as usize], DueTimer { timer, role }));
                if period > Duration::ZERO {
                    self.arm((now + period, turn.1), armed);
                }
            }
        }
        due.sort_by_key(|&(row, _)| row);
    }
}
