//! Messages that have been sent and have not gone out yet.

use crate::abi::{Signal, Span};

#[derive(Clone, Copy)]
pub(crate) struct Letter {
    /// A seat, or [`Self::OUTSIDE`].
    pub sender: u32,
    /// A seat, or one of the values below.
    pub to: u32,
    pub kind: u64,
    /// Where its bytes lie.
    pub start: usize,
    pub end: usize,
    /// Where the rows in its reach lie, if they were at hand when it was sent.
    pub reached: Span,
}

impl Letter {
    pub const REACH_UNKNOWN: Span = Span { start: u32::MAX, end: u32::MAX };
    pub const EVERYONE: u32 = Signal::EVERYONE;
    /// An agent that has died and is no longer held.
    pub const GONE: u32 = u32::MAX - 1;
    pub const OUTSIDE: u32 = u32::MAX - 2;
}

#[derive(Default)]
pub(crate) struct Outbox {
    pub letters: Vec<Letter>,
    pub bytes: Vec<u8>,
    pub reached: Vec<u32>,
}

impl Outbox {
    #[inline]
    pub fn push(&mut self, sender: u32, to: u32, kind: u64, bytes: &[u8]) {
        let start = self.bytes.len();
        self.bytes.extend_from_slice(bytes);
        self.letters.push(Letter {
            sender,
            to,
            kind,
            start,
            end: self.bytes.len(),
            reached: Letter::REACH_UNKNOWN,
        });
    }

    /// Notes the rows that the last letter reaches.
    #[inline]
    pub fn note_reach(&mut self, rows: &[u32]) {
        let start = self.reached.len() as u32;
        self.reached.extend_from_slice(rows);
        if let Some(letter) = self.letters.last_mut() {
            letter.reached = Span { start, end: self.reached.len() as u32 };
        }
    }

    #[inline]
    pub fn reach_of(&self, letter: &Letter) -> Option<&[u32]> {
        self.reached.get(letter.reached.range())
    }

    pub fn clear(&mut self) {
        self.letters.clear();
        self.bytes.clear();
        self.reached.clear();
    }

    /// Sorts the letters by sender, keeping each sender's in order. `spare` is scratch space.
    pub fn sort(&mut self, seats: usize, spare: &mut Vec<Letter>, cursors: &mut Vec<u32>) {
        if self.letters.len() < 64 + seats / 8 || self.letters.is_sorted_by_key(|letter| letter.sender) {
            return self.letters.sort_by_key(|letter| letter.sender);
        }
        cursors.clear();
        cursors.resize(seats, 0);
        self.letters.iter().for_each(|letter| cursors[letter.sender as usize] += 1);
        cursors.iter_mut().fold(0, |start, cursor| start + std::mem::replace(cursor, start));
        spare.resize(self.letters.len(), self.letters[0]);
        for letter in &self.letters {
            let cursor = &mut cursors[letter.sender as usize];
            spare[*cursor as usize] = *letter;
            *cursor += 1;
        }
        std::mem::swap(&mut self.letters, spare);
    }

    /// Moves all of the other's letters to the end of this one.
    #[inline]
    pub fn append(&mut self, other: &mut Self) {
        if other.letters.is_empty() {
            return;
        }
        if self.letters.is_empty() {
            return std::mem::swap(self, other);
        }
        let (bytes, rows) = (self.bytes.len(), u32::try_from(self.reached.len()).unwrap_or(u32::MAX));
        self.bytes.append(&mut other.bytes);
        self.reached.append(&mut other.reached);
        let shifted = |letter: Letter| {
            let moved = |at: u32| at.checked_add(rows);
            let reached =
                moved(letter.reached.end).map(|end| Span { start: letter.reached.start + rows, end });
            Letter {
                start: letter.start + bytes,
                end: letter.end + bytes,
                reached: reached.unwrap_or(Letter::REACH_UNKNOWN),
                ..letter
            }
        };
        self.letters.extend(other.letters.drain(..).map(shifted));
    }
}
