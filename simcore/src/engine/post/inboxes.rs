//! Sorts a round's timers and messages by the agent that they are for.

use super::Arrivals;
use crate::abi::{DueTimer, Span};
use crate::engine::hands::Hands;

#[derive(Default)]
pub(crate) struct Inboxes {
    /// The agents of the round, ascending.
    pub seats: Vec<u32>,
    /// For each of them, indices into the arrivals.
    pub mail: Hands<u32>,
    pub timers: Hands<DueTimer>,
    pairs: Vec<(u32, u32)>,
    cursors: Vec<u32>,
}

impl Inboxes {
    /// The cost follows the number of deliveries, however many agents sit idle.
    pub fn sort(&mut self, arrivals: &Arrivals, timers: &[(u32, DueTimer)], seats_held: usize) {
        self.seats.clear();
        let deliveries: usize = arrivals.receivers().map(<[u32]>::len).sum();
        if deliveries * 4 >= seats_held {
            self.count_out(arrivals, timers, seats_held, deliveries);
        } else {
            self.pairs.clear();
            for (message, receivers) in arrivals.receivers().enumerate() {
                self.pairs.extend(receivers.iter().map(|&seat| (seat, message as u32)));
            }
            self.pairs.sort_unstable();
            self.seats.extend(self.pairs.iter().map(|pair| pair.0).chain(timers.iter().map(|due| due.0)));
            self.seats.sort();
            self.seats.dedup();
            self.mail.deal(&self.seats, &self.pairs);
        }
        if !timers.is_empty() {
            self.timers.deal(&self.seats, timers);
        }
    }

    /// A counting sort over all seats.
    fn count_out(
        &mut self,
        arrivals: &Arrivals,
        timers: &[(u32, DueTimer)],
        seats_held: usize,
        deliveries: usize,
    ) {
        self.cursors.clear();
        self.cursors.resize(seats_held, 0);
        let cursors = &mut self.cursors[..];
        arrivals.receivers().for_each(|seats| seats.iter().for_each(|&seat| cursors[seat as usize] += 1));

        self.mail.spans.clear();
        let (mut timed, mut start) = (timers.chunk_by(|a, b| a.0 == b.0).map(|due| due[0].0).peekable(), 0);
        for (seat, cursor) in (0..).zip(&mut *cursors) {
            let end = start + std::mem::replace(cursor, start);
            if timed.next_if_eq(&seat).is_some() || end > start {
                self.seats.push(seat);
                self.mail.spans.push(Span { start, end });
            }
            start = end;
        }

        self.mail.items.resize(deliveries, 0);
        let items = &mut self.mail.items[..];
        for (message, receivers) in (0..).zip(arrivals.receivers()) {
            for &seat in receivers {
                let cursor = &mut cursors[seat as usize];
                items[*cursor as usize] = message;
                *cursor += 1;
            }
        }
    }
}
