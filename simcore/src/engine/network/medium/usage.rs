//! How much the channel and the queues are used. No result but the metrics depends on it.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::abi::{FrameKind, NO_SEAT, Seat};
use crate::engine::state::Population;
use crate::neighbours::prefetch;
use crate::values::{Duration, Time};

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
struct StationUsage {
    sending_until: Time,
    busy_until: Time,
    queued: u32,
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Usage {
    /// By seat, up to the last that has used the channel.
    stations: Vec<StationUsage>,
    frames: u64,
    retries: u64,
    /// In nanoseconds, summed over agents, up to the end of every frame that has begun.
    busy_time: u128,
    /// Likewise the time that agents have lived, up to `counted_until`.
    living_time: u128,
    counted_until: Time,
    /// Likewise the waits of messages for their first frames, and how many those were.
    waiting_time: u128,
    waits: u64,
}

impl Usage {
    pub const METRICS: [&str; 5] = ["channel_use", "frames", "retries", "queued", "queue_wait_s"];

    /// In the order of [`Self::METRICS`].
    pub fn metrics(&self, population: &Population, now: Time) -> [Option<f64>; 5] {
        let of_living = || population.in_id_order().map(|body| self.of(body.seat));
        let still_to_come: u128 = of_living().map(|station| nanos(station.busy_until - now)).sum();
        let living_time = self.living_time_until(now, population);
        // A frame counts in full for an agent that dies during it.
        let busy_time = (self.busy_time - still_to_come).min(living_time);
        [
            (living_time > 0).then(|| busy_time as f64 / living_time as f64),
            Some(self.frames as f64),
            Some(self.retries as f64),
            Some(of_living().map(|station| f64::from(station.queued)).sum()),
            (self.waits > 0).then(|| self.waiting_time as f64 / self.waits as f64 / 1e9),
        ]
    }

    fn of(&self, seat: Seat) -> StationUsage {
        self.stations.get(seat.index()).copied().unwrap_or_default()
    }

    #[inline]
    pub(super) fn prefetch(&self, seat: Seat) {
        prefetch(self.stations.get(seat.index()));
    }

    pub fn is_sending(&self, seat: Seat, now: Time) -> bool {
        now < self.of(seat).sending_until
    }

    pub fn queued(&self, seat: Seat) -> u32 {
        self.of(seat).queued
    }

    fn living_time_until(&self, now: Time, population: &Population) -> u128 {
        self.living_time + population.living as u128 * nanos(now - self.counted_until)
    }

    /// Call it before the population changes.
    #[inline]
    pub fn count_time_until(&mut self, now: Time, population: &Population) {
        self.living_time = self.living_time_until(now, population);
        self.counted_until = now;
    }

    #[inline]
    fn of_mut(&mut self, seat: Seat) -> &mut StationUsage {
        if self.stations.len() <= seat.index() {
            self.stations.resize(seat.index() + 1, StationUsage::default());
        }
        &mut self.stations[seat.index()]
    }

    pub(super) fn enqueue(&mut self, seat: Seat) {
        self.of_mut(seat).queued += 1;
    }

    pub(super) fn dequeue(&mut self, seat: Seat) {
        self.of_mut(seat).queued -= 1;
    }

    pub(super) fn count_wait(&mut self, wait: Duration) {
        self.waiting_time += nanos(wait);
        self.waits += 1;
    }

    pub(super) fn count_frame(&mut self, sender: Seat, kind: FrameKind, end: Time) {
        self.frames += 1;
        self.retries += u64::from(kind == FrameKind::RETRY);
        let station = self.of_mut(sender);
        station.sending_until = station.sending_until.max(end);
    }

    #[inline]
    pub(super) fn keep_busy(
        &mut self,
        seats: impl Iterator<Item = Seat>,
        population: &Population,
        span: Range<Time>,
    ) {
        self.stations.resize(population.rows.len(), StationUsage::default());
        let stations = &mut self.stations[..];
        let mut added = 0;
        for seat in seats {
            let Some(StationUsage { busy_until, .. }) = stations.get_mut(seat.index()) else { continue };
            let from = span.start.max(*busy_until);
            *busy_until = from.max(span.end);
            added += nanos(span.end - from);
        }
        self.busy_time += added;
    }

    /// Those who hear a frame now, and so may get a verdict.
    pub(in crate::engine::network) fn listeners(&self) -> impl Iterator<Item = Seat> {
        Seat::range(0..self.stations.len())
            .filter(move |&seat| self.of(seat).busy_until >= self.counted_until)
    }

    pub(in crate::engine::network) fn follow_seats(&mut self, new_seats: &[Seat]) {
        let mut new_seats = new_seats.iter();
        self.stations.retain(|_| new_seats.next() != Some(&NO_SEAT));
    }
}

fn nanos(duration: Duration) -> u128 {
    duration.as_nanos().into()
}
