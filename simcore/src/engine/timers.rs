//! The timers that agents have set.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::state::Population;
use crate::abi::{DueTimer, Row, Seat};
use crate::values::{AgentId, Duration, Time, Timer};

/// A request to set or cancel a timer.
#[derive(Clone, Copy)]
pub(crate) struct TimerOrder {
    pub seat: Seat,
    pub role: u32,
    pub timer: Timer,
    /// When it first fires and its period, or `None` to cancel.
    pub schedule: Option<(Duration, Duration)>,
}

/// When a timer is due, and how many were set before it.
type QueueKey = (Time, u64);

/// Whose timer it is: the agent, the role and the label.
type Owner = (AgentId, u32, Timer);

/// Added to a role, it marks that role's part of a timer from outside.
const FROM_OUTSIDE: u32 = 1 << 31;

const FIRST: QueueKey = (Time::ZERO, 0);
const LAST: QueueKey = (Time::NEVER, u64::MAX);

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct ArmedTimer {
    owner: Owner,
    /// Zero for a timer that fires once.
    period: Duration,
}

/// The timers as a checkpoint has them.
#[derive(Serialize, Deserialize)]
pub(crate) struct TimersSnapshot {
    queue: Vec<(QueueKey, ArmedTimer)>,
    set_so_far: u64,
}

/// The queue's keys by owner. Only cancelling needs them, so they are kept from the first time that happens.
#[derive(Default)]
struct OwnerIndex(Option<BTreeSet<(Owner, QueueKey)>>);

impl OwnerIndex {
    fn get_or_build(&mut self, queue: &BTreeMap<QueueKey, ArmedTimer>) -> &mut BTreeSet<(Owner, QueueKey)> {
        self.0.get_or_insert_with(|| queue.iter().map(|(&key, armed)| (armed.owner, key)).collect())
    }

    fn insert(&mut self, owner: Owner, key: QueueKey) {
        if let Some(index) = &mut self.0 {
            index.insert((owner, key));
        }
    }

    fn remove(&mut self, owner: Owner, key: QueueKey) {
        if let Some(index) = &mut self.0 {
            index.remove(&(owner, key));
        }
    }
}

#[derive(Default)]
pub(crate) struct Timers {
    queue: BTreeMap<QueueKey, ArmedTimer>,
    by_owner: OwnerIndex,
    set_so_far: u64,
}

impl Timers {
    #[inline]
    pub fn next(&self) -> Option<Time> {
        self.queue.first_key_value().map(|(key, _)| key.0)
    }

    pub fn len(&self) -> usize {
        self.queue.len()
    }

    /// The timers in the order in which they are due.
    pub fn queued(&self) -> impl Iterator<Item = (Time, ArmedTimer)> {
        self.queue.iter().map(|(key, armed)| (key.0, *armed))
    }

    pub fn snapshot(&self) -> TimersSnapshot {
        let queue = self.queue.iter().map(|(&key, &armed)| (key, armed)).collect();
        TimersSnapshot { queue, set_so_far: self.set_so_far }
    }

    pub fn restored(snapshot: TimersSnapshot) -> Self {
        let mut timers = Self { set_so_far: snapshot.set_so_far, ..Self::default() };
        for (key, armed) in snapshot.queue {
            timers.arm(key, armed);
        }
        timers
    }

    pub fn owners(&self) -> impl Iterator<Item = AgentId> {
        self.queue.values().map(|armed| armed.owner.0)
    }

    /// `roles` is the number of the agent's roles.
    pub fn apply(&mut self, order: TimerOrder, population: &Population, roles: usize, now: Time) {
        let TimerOrder { seat, role, timer, schedule } = order;
        let id = population.id(seat);
        match schedule {
            Some((after, period)) => {
                self.arm_next(now + after, ArmedTimer { owner: (id, role, timer), period })
            }
            None if role == DueTimer::EVERY_ROLE => {
                (0..roles as u32).for_each(|role| self.cancel_one((id, role + FROM_OUTSIDE, timer)));
                self.cancel_one((id, role, timer));
            }
            None => {
                self.cancel_one((id, role, timer));
                if roles == 1 {
                    self.cancel_one((id, DueTimer::EVERY_ROLE, timer));
                } else {
                    self.split_among_roles((id, DueTimer::EVERY_ROLE, timer), roles as u32);
                    self.cancel_one((id, role + FROM_OUTSIDE, timer));
                }
            }
        }
    }

    /// Turns the timers from outside with this owner into one for each role. All of the agent's
    /// timers are set anew, so that they keep their order.
    fn split_among_roles(&mut self, shared @ (id, _, timer): Owner, roles: u32) {
        let by_owner = self.by_owner.get_or_build(&self.queue);
        if by_owner.range((shared, FIRST)..=(shared, LAST)).next().is_none() {
            return;
        }
        let (first, last) = owners_of(id);
        let mut keys: Vec<QueueKey> =
            by_owner.extract_if((first, FIRST)..=(last, LAST), |_| true).map(|(_, key)| key).collect();
        keys.sort_by_key(|&(_, set_before)| set_before);
        for key in keys {
            let armed = self.queue.remove(&key).expect("both collections hold every timer");
            if armed.owner == shared {
                for role in 0..roles {
                    self.arm_next(key.0, ArmedTimer { owner: (id, role + FROM_OUTSIDE, timer), ..armed });
                }
            } else {
                self.arm_next(key.0, armed);
            }
        }
    }

    fn arm_next(&mut self, due: Time, armed: ArmedTimer) {
        self.arm((due, self.set_so_far), armed);
        self.set_so_far += 1;
    }

    fn arm(&mut self, key: QueueKey, armed: ArmedTimer) {
        self.queue.insert(key, armed);
        self.by_owner.insert(armed.owner, key);
    }

    fn cancel_one(&mut self, owner: Owner) {
        self.cancel((owner, owner));
    }

    fn cancel(&mut self, (first, last): (Owner, Owner)) {
        let by_owner = self.by_owner.get_or_build(&self.queue);
        for (_, key) in by_owner.extract_if((first, FIRST)..=(last, LAST), |_| true) {
            self.queue.remove(&key);
        }
    }

    #[inline]
    pub fn cancel_all_of(&mut self, agent: AgentId) {
        if !self.queue.is_empty() {
            self.cancel(owners_of(agent));
        }
    }

    /// Replaces `due` with the timers that fire now, by row and then in the order they were set.
    pub fn take_due(&mut self, population: &Population, now: Time, due: &mut Vec<(Row, DueTimer)>) {
        due.clear();
        while let Some(entry) = self.queue.first_entry().filter(|entry| entry.key().0 <= now) {
            let (key, armed @ ArmedTimer { owner: (id, role, timer), period }) = entry.remove_entry();
            self.by_owner.remove(armed.owner, key);
            if let Some(seat) = population.living_seat(id) {
                let role = if role == DueTimer::EVERY_ROLE { role } else { role & !FROM_OUTSIDE };
                due.push((population.rows[seat], DueTimer { timer, role }));
                if period > Duration::ZERO {
                    self.arm((now + period, key.1), armed);
                }
            }
        }
        due.sort_by_key(|&(row, _)| row);
    }
}

/// The first and the last owner that an agent's timers can have.
fn owners_of(agent: AgentId) -> (Owner, Owner) {
    ((agent, 0, Timer(0)), (agent, u32::MAX, Timer(u32::MAX)))
}
