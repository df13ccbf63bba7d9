//! An array of values whose type only a plugin knows.

use std::alloc::{self, Layout};
use std::marker::PhantomData;
use std::ptr::NonNull;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use crate::abi::{Content, Member, Sink, Slice, ValueTable};
use crate::neighbours::prefetch_address;

/// Slots for states or decoded messages, each empty or filled.
pub(crate) struct Values {
    table: &'static ValueTable,
    first: NonNull<u8>,
    capacity: usize,
    filled: Vec<AtomicBool>,
}

// SAFETY: states and messages are `Send`.
unsafe impl Send for Values {}
// SAFETY: messages are `Sync`. States are not, and lie only in a `ComponentStorage`, which answers for that.
unsafe impl Sync for Values {}

impl Values {
    pub fn new(table: &'static ValueTable) -> Self {
        let first =
            NonNull::new(std::ptr::without_provenance_mut(table.align)).expect("an alignment is not zero");
        Self { table, first, capacity: 0, filled: Vec::new() }
    }

    /// Whether it has no slots at all.
    pub fn is_empty(&self) -> bool {
        self.filled.is_empty()
    }

    fn layout(&self, capacity: usize) -> Layout {
        let size = self.table.stride.checked_mul(capacity);
        size.and_then(|size| Layout::from_size_align(size, self.table.align).ok())
            .expect("the values fit in memory")
    }

    /// Adds empty slots until there are `len`.
    #[inline]
    pub fn extend_to(&mut self, len: usize) {
        if len > self.capacity && self.table.stride > 0 {
            let capacity = len.max(2 * self.capacity);
            let old = self.layout(self.capacity);
            let new = self.layout(capacity);
            // SAFETY: neither size is zero where it is used, `old` is the block's layout, and the
            // ABI lets values move.
            let first = unsafe {
                if old.size() == 0 {
                    alloc::alloc(new)
                } else {
                    alloc::realloc(self.first.as_ptr(), old, new.size())
                }
            };
            self.first = NonNull::new(first).unwrap_or_else(|| alloc::handle_alloc_error(new));
            self.capacity = capacity;
        }
        self.filled.resize_with(len.max(self.filled.len()), AtomicBool::default);
    }

    pub(super) fn first(&self) -> *mut u8 {
        self.first.as_ptr()
    }

    #[inline]
    pub(super) fn slot(&self, index: usize) -> *mut u8 {
        self.first().wrapping_add(index * self.table.stride)
    }

    /// Values of no size have no memory, and the processor would search its page tables for it each time.
    #[inline]
    pub(super) fn prefetch(&self, index: usize) {
        if self.table.stride > 0 {
            prefetch_address(self.slot(index));
        }
    }

    /// Keeps the slots listed, in that order, and drops the values of the others.
    pub fn rearrange(&mut self, order: &[Member]) {
        let mut arranged = Self::new(self.table);
        arranged.extend_to(order.len());
        let stride = self.table.stride;
        for (to, &from) in order.iter().enumerate() {
            let is_filled = std::mem::take(self.filled[from.index()].get_mut());
            if is_filled && stride > 0 {
                // SAFETY: both slots exist, in separate blocks, and the old one now counts as empty.
                unsafe { arranged.slot(to).copy_from_nonoverlapping(self.slot(from.index()), stride) };
            }
            *arranged.filled[to].get_mut() = is_filled;
        }
        *self = arranged;
    }

    #[inline]
    pub fn is_filled(&self, index: usize) -> bool {
        self.filled[index].load(Relaxed)
    }

    /// # Safety
    /// The plugin has initialised the slot.
    pub(super) unsafe fn mark_filled(&self, index: usize) {
        self.filled[index].store(true, Relaxed);
    }

    /// Drops the slot's value, if it has one.
    pub fn clear(&mut self, index: usize) {
        let was_filled = std::mem::take(self.filled[index].get_mut());
        if was_filled && let Some(drop) = self.table.drop {
            // SAFETY: the slot was filled, and now counts as empty.
            unsafe { drop(self.slot(index)) }
        }
    }

    /// Fills a slot from a value's bytes.
    #[inline]
    pub fn load(&mut self, index: usize, bytes: &[u8]) -> Result<(), String> {
        let load = self.table.load;
        // SAFETY: by the ABI, `load` initialises the slot or returns false.
        unsafe { self.fill(index, |slot, error| load(slot, Slice::new(bytes), error)) }
    }

    /// Has `write` fill a slot, or say why it cannot.
    ///
    /// # Safety
    /// If `write` returns true, it has initialised the slot.
    #[inline]
    pub(super) unsafe fn fill(
        &mut self,
        index: usize,
        write: impl FnOnce(*mut u8, &Sink) -> bool,
    ) -> Result<(), String> {
        // This also checks that the slot exists.
        self.clear(index);
        let mut why = Vec::new();
        let is_filled = write(self.slot(index), &Sink::new(&mut why));
        *self.filled[index].get_mut() = is_filled;
        if is_filled { Ok(()) } else { Err(String::from_utf8_lossy(&why).into_owned()) }
    }

    /// Replaces `bytes` with those of a slot's value.
    pub fn save(&self, index: usize, bytes: &mut Vec<u8>) -> Result<(), String> {
        if !self.is_filled(index) {
            return Err("its `new` failed, so it has none".into());
        }
        bytes.clear();
        // SAFETY: the slot is filled.
        let saved = unsafe { (self.table.save)(self.slot(index), &Sink::new(bytes)) };
        if saved { Ok(()) } else { Err(String::from_utf8_lossy(bytes).into_owned()) }
    }

    #[inline]
    pub fn content(&self, index: usize) -> Option<Content<'_>> {
        NonNull::new(self.slot(index).cast())
            .filter(|_| self.is_filled(index))
            .map(|at| Content(at, PhantomData))
    }
}

impl Drop for Values {
    fn drop(&mut self) {
        if self.table.drop.is_some() {
            (0..self.filled.len()).for_each(|index| self.clear(index));
        }
        let layout = self.layout(self.capacity);
        if layout.size() > 0 {
            // SAFETY: the block was allocated with this layout.
            unsafe { alloc::dealloc(self.first(), layout) }
        }
    }
}
