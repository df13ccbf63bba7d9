//! Who is sending and hearing when, and which messages that spoils.

use std::collections::BTreeMap;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::id::AgentId;
use crate::time::{Duration, Time};

/// When a message is due, its sender and its number.
pub(super) type Arrival = (Time, AgentId, u64);

/// An unbroken span in which an agent's antenna is busy. Spans that overlap are merged.
#[derive(Serialize, Deserialize)]
struct Busy {
    end: Time,
    /// The one message that fills it, while nothing has overlapped that.
    intact: Option<Arrival>,
    sending: bool,
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Air {
    /// When each sender's queue runs empty.
    free_at: BTreeMap<AgentId, Time>,
    busy: BTreeMap<(AgentId, Time), Busy>,
    /// Messages that will be lost at a receiver, and whether its own sending is the cause.
    spoiled: BTreeMap<(Arrival, AgentId), bool>,
    /// How many entries were left when the past was last swept out.
    swept_size: usize,
}

impl Air {
    /// Queues a message behind its sender's earlier ones, and returns when it is on the air.
    pub fn take_turn(&mut self, sender: AgentId, now: Time, airtime: Duration, deafens: bool) -> Range<Time> {
        let free_at = self.free_at.entry(sender).or_default();
        let start = now.max(*free_at);
        let end = start + airtime;
        *free_at = end;
        if deafens {
            self.occupy(sender, start, Busy { end, intact: None, sending: true });
        }
        start..end
    }

    /// Notes a signal at a receiver. It has no arrival if it is only noise to that receiver.
    pub fn hear(&mut self, receiver: AgentId, span: Range<Time>, arrival: Option<Arrival>) {
        self.occupy(receiver, span.start, Busy { end: span.end, intact: arrival, sending: false });
    }

    fn occupy(&mut self, agent: AgentId, mut start: Time, mut new: Busy) {
        let (own_start, own_end) = (start, new.end);
        while let Some((&key, _)) = self
            .busy
            .range((agent, Time::ZERO)..(agent, own_end))
            .next_back()
            .filter(|(_, old)| old.end > own_start)
            && let Some(old) = self.busy.remove(&key)
        {
            new.sending |= old.sending;
            for arrival in [old.intact, new.intact.take()].into_iter().flatten() {
                self.spoiled.insert((arrival, agent), new.sending);
            }
            (start, new.end) = (start.min(key.1), new.end.max(old.end));
        }
        self.busy.insert((agent, start), new);
    }

    /// Why a message that arrives now is lost, if it is.
    pub fn spoilage(&mut self, arrival: Arrival, receiver: AgentId) -> Option<&'static str> {
        let sending = self.spoiled.remove(&(arrival, receiver))?;
        Some(if sending { "receiver_sending" } else { "collision" })
    }

    /// Sweeps out the past once it may have doubled the state.
    pub fn forget_before(&mut self, now: Time) {
        let size = |air: &Self| air.free_at.len() + air.busy.len() + air.spoiled.len();
        if size(self) > 2 * self.swept_size + 64 {
            self.free_at.retain(|_, free_at| *free_at > now);
            self.busy.retain(|_, busy| busy.end > now);
            self.spoiled.retain(|((due, ..), _), _| *due >= now);
            self.swept_size = size(self);
        }
    }
}
