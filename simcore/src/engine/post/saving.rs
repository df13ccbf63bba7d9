//! The post in a checkpoint. Receivers are saved by seat, which is their row once restored.

use super::Post;
use super::parcel::{Leg, Parcel};
use crate::abi::Span;
use crate::checkpoint::{CheckpointError, Loader, Saver, sound};
use crate::engine::outbox::{Letter, Outbox};
use crate::engine::population::Population;
use crate::engine::solo::Solo;
use crate::time::Time;

/// The sender, the addressee, the type and the bytes.
type SavedLetter<'a> = (u32, u32, u64, &'a [u8]);

fn saved_letter<'a>(outbox: &'a Outbox, letter: &Letter) -> SavedLetter<'a> {
    (letter.sender, letter.to, letter.kind, &outbox.bytes[letter.start..letter.end])
}

impl Post {
    pub fn save(&self, population: &Population, out: &mut Saver) {
        let unsent: Vec<_> =
            self.outbox.letters.iter().map(|letter| saved_letter(&self.outbox, letter)).collect();
        out.put(&(self.ledger.counts, &self.sent_by, self.parcels_sent, unsent, self.queue.len()));
        for parcel in self.queue.values() {
            let mut needed: Vec<u32> = parcel.legs_left().iter().map(|leg| leg.letter).collect();
            needed.sort_unstable();
            needed.dedup();
            let letter = |&index: &u32| {
                (
                    saved_letter(&parcel.outbox, &parcel.outbox.letters[index as usize]),
                    parcel.numbers[index as usize],
                )
            };
            out.put(&(
                parcel.number,
                parcel.sent,
                needed.iter().map(letter).collect::<Vec<_>>(),
                parcel.legs_left().len(),
            ));
            for leg in parcel.legs_left() {
                let seats = parcel.receivers[leg.receivers.range()]
                    .iter()
                    .map(|&row| population.bodies[row as usize].seat);
                out.put(&(
                    leg.arrival,
                    needed.partition_point(|&index| index < leg.letter) as u32,
                    seats.collect::<Vec<_>>(),
                ));
            }
        }
    }

    pub fn load(&mut self, seats: usize, saved: &mut Loader) -> Result<(), CheckpointError> {
        let (unsent, parcels): (Vec<SavedLetter>, usize);
        let is_seat = |&seat: &u32| (seat as usize) < seats;
        (self.ledger.counts, self.sent_by, self.parcels_sent, unsent, parcels) = saved.take()?;
        (self.outbox, self.queue, self.judge.keys) = Default::default();
        for (sender, to, kind, bytes) in unsent {
            sound(is_seat(&sender) && (is_seat(&to) || to >= Letter::OUTSIDE))?;
            self.outbox.push(sender, to, kind, bytes);
        }
        for _ in 0..parcels {
            let (number, sent, letters, legs): (u64, Time, Vec<(SavedLetter, u64)>, usize) = saved.take()?;
            let mut parcel = Parcel::default().reused(number, sent);
            for ((sender, to, kind, bytes), number) in letters {
                sound(is_seat(&sender) || sender == Letter::OUTSIDE)?;
                parcel.outbox.push(sender, to, kind, bytes);
                parcel.numbers.push(number);
            }
            for _ in 0..legs {
                let ((arrival, letter, receivers), start): ((Time, u32, Vec<u32>), _) =
                    (saved.take()?, parcel.receivers.len() as u32);
                sound((letter as usize) < parcel.numbers.len() && receivers.iter().all(is_seat))?;
                parcel.receivers.extend(receivers);
                parcel.legs.push(Leg {
                    arrival,
                    letter,
                    receivers: Span { start, end: parcel.receivers.len() as u32 },
                });
            }
            self.requeue(parcel);
        }
        Ok(())
    }

    pub fn model_mut(&mut self) -> &mut Solo {
        &mut self.judge.model
    }
}
