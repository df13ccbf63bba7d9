//! The limit on what the planner remembers from one search to the next.

use std::sync::atomic::{AtomicUsize, Ordering};

/// What finds no room is worked out afresh each time, with the same result.
pub(super) struct CacheBudget {
    bytes_left: AtomicUsize,
}

impl CacheBudget {
    pub fn new(bytes: usize) -> Self {
        Self { bytes_left: AtomicUsize::new(bytes) }
    }

    /// Whether there was room for so many more bytes.
    pub fn take(&self, bytes: usize) -> bool {
        self.bytes_left
            .fetch_update(Ordering::Relaxed, Ordering::Relaxed, |left| left.checked_sub(bytes))
            .is_ok()
    }
}
