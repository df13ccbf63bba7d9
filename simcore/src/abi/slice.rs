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

    /// Its start and its length, for items that may not be valid values of `T`.
    pub fn raw_parts(self) -> (*const T, usize) {
        (self.first, self.len)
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
}

/// Numbers that all may read, and that the other side may write if they were lent for that.
#[derive(Clone, Copy)]
#[repr(C)]
pub(crate) struct FieldCells<'a> {
    first: *mut f64,
    len: usize,
    borrow: PhantomData<&'a [f64]>,
}

impl<'a> FieldCells<'a> {
    #[inline]
    pub fn for_reading(cells: &'a [f64]) -> Self {
        Self { first: cells.as_ptr().cast_mut(), len: cells.len(), borrow: PhantomData }
    }

    pub fn for_writing(cells: &'a mut [f64]) -> Self {
        Self { first: cells.as_mut_ptr(), len: cells.len(), borrow: PhantomData }
    }

    #[inline]
    pub fn read(self, index: usize) -> f64 {
        assert!(index < self.len);
        // SAFETY: it is in bounds, and no other thread writes during a call.
        unsafe { self.first.add(index).read() }
    }

    /// # Safety
    /// They were lent for writing.
    pub unsafe fn writable(self) -> &'a [Cell<f64>] {
        // SAFETY: by the caller's promise, the pointer came from a `&'a mut [f64]`.
        unsafe { std::slice::from_raw_parts(self.first.cast(), self.len) }
    }
}

/// UTF-8 text with no terminator.
pub(crate) type Text<'a> = Slice<'a, u8>;

impl<'a> Text<'a> {
    pub const fn of(text: &'a str) -> Self {
        Self::new(text.as_bytes())
    }

    /// A text that came from the host.
    pub fn host_text(self) -> &'a str {
        std::str::from_utf8(self.get()).expect("the host's texts are UTF-8")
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

    #[inline]
    pub fn len(self) -> usize {
        (self.end - self.start) as usize
    }

    /// The place of a key within this span of `keys`.
    #[inline]
    pub fn position_of(self, key: u64, keys: &[u64]) -> Option<usize> {
        keys[self.range()].iter().position(|&declared| declared == key)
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

    /// The text that `fill` writes to a sink.
    pub fn collect_text(fill: impl FnOnce(&Sink)) -> String {
        let mut bytes = Vec::new();
        fill(&Sink::new(&mut bytes));
        String::from_utf8_lossy(&bytes).into_owned()
    }

    pub fn write(&self, bytes: &[u8]) {
        // SAFETY: `append` and `target` were made together.
        unsafe { (self.append)(self.target, Slice::new(bytes)) }
    }
}
