//! Numbers that are handed out in order and never reused.

use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use crate::checkpoint::{CheckpointError, sound};

/// The numbers of the agents that are still held, ascending, with look-up both ways.
#[derive(Default)]
pub(crate) struct Numbering {
    held: Vec<u64>,
    issued: u64,
    /// The numbers from this one on are all held, at the end.
    unbroken_from: u64,
    /// The places of the earlier ones, filled when someone asks.
    earlier: OnceLock<FxHashMap<u64, u32>>,
}

impl Numbering {
    /// Hands out the next number.
    #[inline]
    pub fn issue(&mut self) -> u64 {
        self.held.push(self.issued);
        self.issued += 1;
        self.issued - 1
    }

    /// Makes the next number this one, unless it has been handed out.
    pub fn skip_to(&mut self, number: u64) -> Result<(), CheckpointError> {
        if number > self.issued {
            (self.issued, self.unbroken_from) = (number, number);
        }
        sound(number == self.issued && number < u64::MAX / 2)
    }

    pub fn issued(&self) -> u64 {
        self.issued
    }

    #[inline]
    pub fn held(&self) -> &[u64] {
        &self.held
    }

    /// The place of a number among those held.
    #[inline]
    pub fn index_of(&self, number: u64) -> Option<u32> {
        if number >= self.unbroken_from {
            return (number < self.issued).then(|| (self.held.len() as u64 - (self.issued - number)) as u32);
        }
        let places = || {
            self.held.iter().copied().zip(0..).take_while(|&(held, _)| held < self.unbroken_from).collect()
        };
        self.earlier.get_or_init(places).get(&number).copied()
    }

    /// Lets go of the numbers whose places do not pass.
    pub fn retain(&mut self, keeps: impl Fn(usize) -> bool) {
        let mut places = 0..;
        self.held.retain(|_| places.next().is_some_and(&keeps));
        (self.unbroken_from, self.earlier) = (self.issued, OnceLock::new());
    }
}
