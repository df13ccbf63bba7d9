//! Borrowed runs of memory in a form that C can read.

use std::cell::Cell;
use std::ffi::c_void;
use std::marker::PhantomData;
use std::ops::Range;

/// A `&[T]` as a pointer and a length. The host never passes a null pointer; a component may,
/// with a length of 0.
#[repr(C)]
pub(crate) struct Slice<'a, T> {
    first: *const T,
    len: usize,
    borrow: PhantomData<&'a [T]>,
}

// SAFETY: it stands for a `&[T]`, which is `Sync` when `T` is.
unsafe impl<T: Sync> Sync for Slice<'_, T> {}
// SAFETY: it stands for a `&[T]`, which is `Send` when `T` is `Sync`.
unsafe impl<T: Sync> Send for Slice<'_, T> {}

impl<T> Clone for Slice<'_, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Slice<'_, T> {}

impl<'a, T> Slice<'a, T> {
    #[inline]
    pub const fn new(items: &'a [T]) -> Self {
        Self { first: items.as_ptr(), len: items.len(), borrow: PhantomData }
    }

    /// The items of a slice that came from a component.
    #[inline]
    pub fn foreign(self) -> &'a [T] {
        if self.len == 0 { &[] } else { self.get() }
    }

    #[inline]
    pub fn get(self) -> &'a [T] {
        // SAFETY: it was made from a slice that lives for 'a, on this side or the other.
        unsafe { std::slice::from_raw_parts(self.first, self.len) }
    }

    /// # Safety
    /// The items lie within the slice.
    #[inline]
    pub unsafe fn part(self, first: usize, count: usize) -> &'a [T] {
        debug_assert!(first + count <= self.len);
        // SAFETY: in bounds by the caller's promise.
        unsafe { std::slice::from_raw_parts(self.first.add(first), count) }
    }

    /// One item, for loops in which a bounds check would keep an unused read alive.
    ///
    /// # Safety
    /// `index` is below the length.
    #[inline]
    pub unsafe fn at(self, index: usize) -> &'a T {
        debug_assert!(index < self.len);
        // SAFETY: in bounds by the caller's promise.
        unsafe { &*self.first.add(index) }
    }
}

impl<'a, T> Slice<'a, Cell<T>> {
    /// Lends items that the other side may write.
    #[cfg(feature = "host")]
    #[inline]
    pub fn writable(items: &'a mut [T]) -> Self {
        Self::new(Cell::from_mut(items).as_slice_of_cells())
    }

    /// Lends items that the ABI forbids the other side to write.
    #[cfg(feature = "host")]
    #[inline]
    pub fn read_only(items: &'a [T]) -> Self {
        Self { first: items.as_ptr().cast(), len: items.len(), borrow: PhantomData }
    }
}

/// UTF-8 text with no terminator.
pub(crate) type Text<'a> = Slice<'a, u8>;

impl<'a> Text<'a> {
    pub const fn of(text: &'a str) -> Self {
        Self::new(text.as_bytes())
    }

    pub fn text(self) -> std::borrow::Cow<'a, str> {
        String::from_utf8_lossy(self.foreign())
    }
}

/// A range of indices into an array that is passed beside it.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub(crate) struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    #[inline]
    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// Takes bytes from the other side, so that each side frees only what it allocated.
#[repr(C)]
pub(crate) struct Sink<'a> {
    target: *mut c_void,
    append: unsafe extern "C" fn(target: *mut c_void, bytes: Slice<u8>),
    borrow: PhantomData<&'a mut Vec<u8>>,
}

impl<'a> Sink<'a> {
    pub fn new(buffer: &'a mut Vec<u8>) -> Self {
        unsafe extern "C" fn append(target: *mut c_void, bytes: Slice<u8>) {
            // SAFETY: `target` is the buffer that the sink still borrows.
            unsafe { &mut *target.cast::<Vec<u8>>() }.extend_from_slice(bytes.foreign());
        }
        Self { target: std::ptr::from_mut(buffer).cast(), append, borrow: PhantomData }
    }

    pub fn write(&self, bytes: &[u8]) {
        // SAFETY: `append` and `target` were made together.
        unsafe { (self.append)(self.target, Slice::new(bytes)) }
    }
}
