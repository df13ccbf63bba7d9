//! Lends what borrows from one of the engine's calls to Python, which may keep it for any time.
#![allow(unsafe_code)]

use std::cell::Cell;
use std::mem::MaybeUninit;
use std::sync::atomic::{AtomicU64, Ordering};

use pyo3::prelude::*;
use simcore::internal::caught;

use crate::errors::context_error;

thread_local! {
    /// The number of the hook that this thread is in, or 0.
    static RUNNING: Cell<u64> = const { Cell::new(0) };
    /// How many hooks it is in, since one may run a world of its own.
    static DEPTH: Cell<u32> = const { Cell::new(0) };
}

/// Python's limit on recursion counts none of the engine's frames, which would overflow the stack first.
const DEEPEST: u32 = 8;

/// The time for which one hook runs.
struct Lease {
    outer: u64,
}

impl Lease {
    #[inline]
    fn begin() -> PyResult<Self> {
        static LEASES: AtomicU64 = AtomicU64::new(1);
        if DEPTH.get() == DEEPEST {
            return Err(context_error(format!(
                "worlds run within each other's hooks more than {DEEPEST} deep"
            )));
        }
        DEPTH.set(DEPTH.get() + 1);
        Ok(Self { outer: RUNNING.replace(LEASES.fetch_add(1, Ordering::Relaxed)) })
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        DEPTH.set(DEPTH.get() - 1);
        RUNNING.set(self.outer);
    }
}

/// What a hook is given.
pub trait Lend {
    type Object<'py>;

    /// # Safety
    /// It outlasts the running lease.
    unsafe fn lend(self, py: Python<'_>) -> PyResult<Self::Object<'_>>;
}

impl Lend for () {
    type Object<'py> = ();

    unsafe fn lend(self, _: Python<'_>) -> PyResult<()> {
        Ok(())
    }
}

impl<A: Lend, B: Lend> Lend for (A, B) {
    type Object<'py> = (A::Object<'py>, B::Object<'py>);

    unsafe fn lend(self, py: Python<'_>) -> PyResult<Self::Object<'_>> {
        // SAFETY: by the caller's promise.
        unsafe { Ok((self.0.lend(py)?, self.1.lend(py)?)) }
    }
}

/// Runs a hook. What it is lent raises once it has returned, and on any other thread.
#[inline]
pub fn lending<'py, L: Lend, T>(
    py: Python<'py>,
    borrowed: L,
    hook: impl FnOnce(L::Object<'py>) -> PyResult<T>,
) -> PyResult<T> {
    let _lease = Lease::begin()?;
    // SAFETY: an argument's borrows outlast this function.
    hook(unsafe { borrowed.lend(py) }?)
}

/// A value whose `'static` is in truth the time of a lease.
pub struct Lent<T> {
    lease: u64,
    value: MaybeUninit<T>,
}

// SAFETY: the value is read only on the thread whose lease it is, and is never dropped.
unsafe impl<T> Send for Lent<T> {}
// SAFETY: as above.
unsafe impl<T> Sync for Lent<T> {}

impl<T> Lent<T> {
    /// Lends a value that was got from another `Lent`.
    pub fn derived(value: T) -> Self {
        const { assert!(!std::mem::needs_drop::<T>()) };
        Self { lease: RUNNING.get(), value: MaybeUninit::new(value) }
    }

    /// # Safety
    /// `T` and `U` differ only in their lifetimes, and what the value borrows outlasts the running lease.
    pub unsafe fn copy_of<U>(value: &U) -> Self {
        const { assert!(size_of::<T>() == size_of::<U>()) };
        // SAFETY: by the caller's promise.
        Self::derived(unsafe { std::mem::transmute_copy(value) })
    }

    /// Nothing that is got from it may outlast the method that asks, but in a `Lent`.
    #[inline]
    pub fn get(&self) -> PyResult<&T> {
        if self.lease != RUNNING.get() {
            return Err(context_error(
                "a context, and what it gives, works only during its own hook and on that hook's thread",
            ));
        }
        // SAFETY: it is initialised, and its lease is running on this thread.
        Ok(unsafe { self.value.assume_init_ref() })
    }

    /// For a question that the engine may refuse, which in Rust unwinds.
    #[inline]
    pub fn ask<R>(&self, question: impl FnOnce(&T) -> R) -> PyResult<R> {
        let value = self.get()?;
        caught(|| question(value)).map_err(|reason| {
            context_error(if reason.is_empty() { "the engine has refused this" } else { &reason })
        })
    }
}
