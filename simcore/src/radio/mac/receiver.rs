//! One radio's receiver: what it hears, which frame it has locked on to, and whether that survives.
//!
//! Powers are linear, and in units of the noise.

use std::f64::consts::{LN_2, LN_10};
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use crate::values::{AgentId, Duration, Random, Time};

/// Any stronger, a signal would leave a rounding error in the sum that is as large as the noise.
const MOST_DB: f64 = 130.0;

#[inline]
pub(super) fn linear(db: f64) -> f64 {
    libm::exp(db.min(MOST_DB) * (LN_10 / 10.0))
}

/// How a frame stands up to noise and interference.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(in crate::radio) enum Modulation {
    /// That of 802.15.4 at 2.4 GHz.
    OffsetQpsk,
    /// One of 802.11's, with its hazard for a nanosecond at an SINR of 1.
    Wifi { hazard_at_0_db: f64 },
}

impl Modulation {
    pub const WIFI_DETECTION: Duration = Duration::from_nanos(4000);

    /// In ns-3's default error models, the errors of each rate fall about tenfold with each dB.
    const WIFI_STEEPNESS: i32 = 10;

    /// `half_sinr_db` is where half of all frames of 500 bytes get through.
    pub fn wifi(bits_per_second: f64, half_sinr_db: f64) -> Self {
        let frames_per_nanosecond = bits_per_second / (8.0 * 500.0) / 1e9;
        let at_half = LN_2 * frames_per_nanosecond;
        Self::Wifi {
            hazard_at_0_db: at_half * libm::exp10(half_sinr_db * f64::from(Self::WIFI_STEEPNESS) / 10.0),
        }
    }

    /// A receiver locks on only above this SINR: −5 dB and 4 dB.
    fn lock_sinr(self) -> f64 {
        match self {
            Self::OffsetQpsk => 0.316_227_766,
            Self::Wifi { .. } => 2.511_886_432,
        }
    }

    /// From this SINR on, fewer than one bit in 10^16 is wrong.
    #[inline]
    fn flawless_sinr(self) -> f64 {
        match self {
            Self::OffsetQpsk => 4.0,
            Self::Wifi { .. } => 1000.0,
        }
    }

    /// How long it takes to notice a frame. Those that begin within this time compete for the receiver.
    fn detection_time(self) -> Duration {
        match self {
            Self::OffsetQpsk => Duration::ZERO,
            Self::Wifi { .. } => Self::WIFI_DETECTION,
        }
    }

    /// Minus the logarithm of the chance to survive a stretch.
    #[inline]
    fn hazard(self, sinr: f64, stretch: Duration) -> f64 {
        const BITS_PER_NANOSECOND: f64 = 250e3 / 1e9;
        let per_nanosecond = match self {
            Self::OffsetQpsk => bit_hazard(sinr) * BITS_PER_NANOSECOND,
            Self::Wifi { hazard_at_0_db } => {
                // `powi` need not give the same bits everywhere.
                hazard_at_0_db / (0..Self::WIFI_STEEPNESS).fold(1.0, |power, _| power * sinr)
            }
        };
        per_nanosecond * stretch.as_nanos() as f64
    }
}

/// From annex E of IEEE 802.15.4-2006.
fn bit_error_rate(sinr: f64) -> f64 {
    let mut binomial = -16.0;
    let mut sum = 0.0;
    for k in (2..=16).map(f64::from) {
        binomial *= -(17.0 - k) / k;
        sum += binomial * libm::exp(20.0 * sinr * (1.0 / k - 1.0));
    }
    sum / 30.0
}

/// −ln(1 − BER), from a table that ends at the flawless SINR.
#[inline]
fn bit_hazard(sinr: f64) -> f64 {
    const STEPS_PER_UNIT: f64 = 256.0;
    const STEPS: usize = 1024;
    static TABLE: LazyLock<[f64; STEPS + 1]> = LazyLock::new(|| {
        std::array::from_fn(|step| -libm::log1p(-bit_error_rate(step as f64 / STEPS_PER_UNIT)))
    });
    let place = sinr * STEPS_PER_UNIT;
    let step = (place as u16).min(STEPS as u16 - 1);
    let [below, above] = [step, step + 1].map(|step| TABLE[usize::from(step)]);
    below + (place - f64::from(step)) * (above - below)
}

/// True with the chance e^−hazard, which its bounds nearly always decide.
#[inline]
fn survives(hazard: f64, random: &Random) -> bool {
    let draw = random.uniform();
    draw < 1.0 - hazard || (draw * (1.0 + hazard) < 1.0 && draw < libm::exp(-hazard))
}

/// A frame as one receiver gets it.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(in crate::radio) struct Signal {
    pub sender: AgentId,
    pub start: Time,
    pub power: f64,
    pub modulation: Modulation,
}

#[derive(Serialize, Deserialize)]
struct Lock {
    signal: Signal,
    /// That of its stretches up to `judged_until`.
    hazard: f64,
    judged_until: Time,
}

/// What became of a frame.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::radio) enum Decoding {
    Whole,
    /// The receiver locked on, and the frame had errors.
    Corrupt(&'static str),
    Missed(&'static str),
}

#[derive(Default, Serialize, Deserialize)]
pub(in crate::radio) struct Receiver {
    signals: u32,
    total_power: f64,
    signals_until: Time,
    /// Just after the last instant in which a signal began on top of another.
    overlapped_until: Time,
    /// It is deaf while it sends or turns around.
    deaf_until: Time,
    lock: Option<Lock>,
}

/// The noise and the interference that one of the signals meets.
#[inline]
fn disturbance(total_power: f64, own_power: f64) -> f64 {
    1.0 + (total_power - own_power).max(0.0)
}

impl Receiver {
    /// Until then the channel is sure to be busy, for all that is on the air now.
    pub fn busy_until(&self) -> Time {
        self.signals_until.max(self.deaf_until)
    }

    pub fn hears_anything(&self) -> bool {
        self.signals > 0
    }

    pub fn deafen_until(&mut self, time: Time) {
        self.deaf_until = self.deaf_until.max(time);
        self.lock = None;
    }

    /// Call it before the interference changes.
    #[inline(always)]
    fn judge_stretch(&mut self, now: Time) {
        if let Some(lock) = &mut self.lock {
            let Signal { power, modulation, .. } = lock.signal;
            let disturbance = disturbance(self.total_power, power);
            if power < modulation.flawless_sinr() * disturbance {
                lock.hazard += modulation.hazard(power / disturbance, now - lock.judged_until);
            }
            lock.judged_until = now;
        }
    }

    #[inline(always)]
    pub fn begin(&mut self, signal: Signal, end: Time) {
        self.signals_until = self.signals_until.max(end);
        let now = signal.start;
        self.judge_stretch(now);
        if self.signals > 0 {
            self.overlapped_until = now + Duration::from_nanos(1);
        }
        self.signals += 1;
        self.total_power += signal.power;
        match &self.lock {
            None if now < self.deaf_until => {}
            None => self.try_locking(signal, now),
            Some(lock) if now - lock.signal.start > signal.modulation.detection_time() => {}
            Some(lock) if signal.power > lock.signal.power => self.try_locking(signal, now),
            Some(lock) => self.try_locking(lock.signal, now),
        }
    }

    #[inline(always)]
    fn try_locking(&mut self, signal: Signal, now: Time) {
        if signal.power > signal.modulation.lock_sinr() * disturbance(self.total_power, signal.power) {
            self.lock = Some(Lock { signal, hazard: 0.0, judged_until: now });
        } else {
            self.lock = None;
        }
    }

    /// Without `capture`, a frame that another has overlapped is lost.
    #[inline(always)]
    pub fn end(&mut self, signal: Signal, now: Time, capture: bool, random: &Random) -> Decoding {
        self.judge_stretch(now);
        self.signals -= 1;
        self.total_power = if self.signals == 0 { 0.0 } else { self.total_power - signal.power };
        let was_overlapped = signal.start < self.overlapped_until;
        let reason = if was_overlapped { "collision" } else { "noise" };
        match self.lock.take_if(|lock| lock.signal.sender == signal.sender) {
            None if signal.start < self.deaf_until => Decoding::Missed("receiver_sending"),
            None => Decoding::Missed(reason),
            Some(_) if was_overlapped && !capture => Decoding::Corrupt(reason),
            Some(Lock { hazard, .. }) if hazard > 0.0 && !survives(hazard, random) => {
                Decoding::Corrupt(reason)
            }
            Some(_) => Decoding::Whole,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_bit_error_rate_is_that_of_ns_3() {
        // It loses 1% of frames of 20 bytes at its sensitivity, which is 0.407 dB above its noise.
        let survival = (1.0 - bit_error_rate(linear(0.407))).powi(160);
        assert!((survival - 0.99).abs() < 0.0005, "{survival}");
        assert!((bit_error_rate(0.0) - 0.5).abs() < 1e-12);
    }

    #[test]
    fn the_table_is_within_a_thousandth_of_the_formula() {
        for sinr in (0..3999).map(|step| f64::from(step) / 1000.0) {
            let exact = -libm::log1p(-bit_error_rate(sinr));
            assert!((bit_hazard(sinr) / exact - 1.0).abs() < 1e-3, "{sinr}");
        }
        assert!(bit_error_rate(4.0) < 1e-16);
    }

    fn at(micros: u64) -> Time {
        Time::ZERO + Duration::from_nanos(micros * 1000)
    }

    fn signal(sender: u64, start: u64, db: f64, modulation: Modulation) -> Signal {
        Signal { sender: AgentId(sender), start: at(start), power: linear(db), modulation }
    }

    #[test]
    fn each_stretch_counts_with_its_own_interference() {
        // The second frame covers 100 bits in the middle of the first, at −1.5 dB.
        let first = signal(0, 0, 60.0, Modulation::OffsetQpsk);
        let second = signal(1, 800, 61.5, Modulation::OffsetQpsk);
        let random = Random::new(0);
        let survives = |_: &u32| {
            let mut receiver = Receiver::default();
            receiver.begin(first, at(2000));
            receiver.begin(second, at(1200));
            assert!(receiver.end(second, at(1200), true, &random) == Decoding::Missed("collision"));
            receiver.end(first, at(2000), true, &random) == Decoding::Whole
        };
        let share = (0..20_000).filter(survives).count() as f64 / 20_000.0;
        let expected = (1.0 - bit_error_rate(linear(-1.5))).powi(100);
        assert!((0.5..0.9).contains(&expected) && (share - expected).abs() < 0.012, "{share} {expected}");
    }

    #[test]
    fn of_frames_that_begin_together_the_strongest_is_taken_in_either_order() {
        let wifi = Modulation::wifi(1e6, -4.4);
        for (margin, expected) in [(5.0, Decoding::Whole), (3.0, Decoding::Missed("collision"))] {
            let weak = signal(0, 0, 40.0, wifi);
            let strong = signal(1, 0, 40.0 + margin, wifi);
            for order in [[weak, strong], [strong, weak]] {
                let mut receiver = Receiver::default();
                order.into_iter().for_each(|signal| receiver.begin(signal, at(100)));
                assert!(receiver.end(weak, at(100), true, &Random::new(0)) == Decoding::Missed("collision"));
                assert!(receiver.end(strong, at(100), true, &Random::new(0)) == expected);
            }
        }
    }
}
