//! An index that is filled only when someone asks.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, OnceLock, PoisonError};

use super::filter::Width;
use super::index::{Index, Purpose, Seating};
use super::lattice::Lattice;
use crate::abi::Body;

pub(crate) struct Locator {
    purpose: Purpose,
    width: Width,
    lattice: Lattice,
    current: OnceLock<Index>,
    /// An outdated index, kept for its buffers.
    outdated: Mutex<Option<Index>>,
    /// Whether single moves have been followed since the last change in bulk.
    roomy: bool,
    asked: AtomicBool,
}

impl Locator {
    pub fn new(purpose: Purpose, width: Width, lattice: Lattice) -> Self {
        let (current, outdated, asked) = Default::default();
        Self { purpose, width, lattice, current, outdated, roomy: false, asked }
    }

    /// The index of these bodies. A worker thread may be the one that fills it, so it does so alone.
    #[inline]
    pub fn index(&self, seating: Seating) -> &Index {
        if !self.asked.load(Ordering::Relaxed) {
            self.asked.store(true, Ordering::Relaxed);
        }
        self.fill(seating, false)
    }

    /// Fills the index ahead of the questions.
    #[inline]
    pub fn fill(&self, seating: Seating, parallel: bool) -> &Index {
        self.current.get_or_init(|| {
            let outdated = self.outdated.lock().unwrap_or_else(PoisonError::into_inner).take();
            let mut index = outdated.unwrap_or_else(|| Index::new(self.purpose, self.width, self.lattice));
            index.lattice = self.lattice;
            index.fill(seating, self.roomy, parallel);
            index
        })
    }

    /// Whether anyone has asked since the last call.
    pub fn take_asked(&mut self) -> bool {
        std::mem::take(self.asked.get_mut())
    }

    /// Notes that many bodies have changed.
    pub fn outdate(&mut self) {
        if let Some(index) = self.current.take() {
            self.outdated = Mutex::new(Some(index));
        }
    }

    /// Notes that the body in `row` has changed, or is new.
    #[inline]
    pub fn follow(&mut self, bodies: &[Body], row: u32, before: Option<&Body>) {
        if let Some(index) = self.current.get_mut()
            && !(std::mem::replace(&mut self.roomy, true) && index.follow(bodies, row, before))
        {
            self.outdate();
        }
    }
}
