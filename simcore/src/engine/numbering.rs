//! Numbers that are handed out in order and never reused.

/// The numbers of the agents that are still held, ascending, with look-up both ways.
#[derive(Default)]
pub(crate) struct Numbering {
    held: Vec<u64>,
    issued: u64,
}

impl Numbering {
    /// Hands out the next `count` numbers.
    pub fn issue(&mut self, count: usize) -> std::ops::Range<u64> {
        let numbers = self.issued..self.issued + count as u64;
        self.held.extend(numbers.clone());
        self.issued = numbers.end;
        numbers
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
        (number < self.issued).then_some(number as u32)
    }
}
