//! What is done in vector instructions, nearly all of it in AVX2. None of it changes a result.
#![allow(unsafe_code)]

/// Calls a function whose constants are a plan's metric and whether its runs are long.
macro_rules! for_plan {
    ($metric:expr, $is_dense:expr, $function:ident($($argument:expr),*)) => {
        match ($metric, $is_dense) {
            (Metric::Euclidean, true) => $function::<EUCLIDEAN, true>($($argument),*),
            (Metric::Euclidean, false) => $function::<EUCLIDEAN, false>($($argument),*),
            (Metric::Manhattan, true) => $function::<MANHATTAN, true>($($argument),*),
            (Metric::Manhattan, false) => $function::<MANHATTAN, false>($($argument),*),
            (Metric::Chebyshev, true) => $function::<CHEBYSHEV, true>($($argument),*),
            (Metric::Chebyshev, false) => $function::<CHEBYSHEV, false>($($argument),*),
        }
    };
}

mod avx512;
mod filter;
mod plain;
mod rank_sort;

use std::arch::x86_64::*;

use super::lanes::LANES;
use crate::abi::Row;

const EUCLIDEAN: u8 = 0;
const MANHATTAN: u8 = 1;
const CHEBYSHEV: u8 = 2;

/// Proof that the processor has AVX2, and the instructions that came with it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Avx2 {
    has_avx512: bool,
}

impl Avx2 {
    pub fn detect() -> Option<Self> {
        let has_all = is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("fma")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("popcnt");
        has_all.then_some(Self { has_avx512: is_x86_feature_detected!("avx512f") })
    }

    #[cfg(test)]
    pub fn without_avx512(self) -> Self {
        Self { has_avx512: false }
    }
}

/// Asks for a value's cache line ahead of its use.
#[inline]
pub(super) fn prefetch(address: *const i8) {
    // SAFETY: every x86-64 processor has the instruction, which reads and writes nothing.
    unsafe { _mm_prefetch::<_MM_HINT_T0>(address) }
}

/// As [`lanes::lane_of`](super::lanes::lane_of), with no branch.
#[inline(always)]
pub(super) fn lane_of(row: Row, tags: &[Row; LANES]) -> usize {
    // SAFETY: every x86-64 processor has the instructions, and the tags are as long as two of its vectors.
    let matches = unsafe {
        let halves = tags.as_ptr().cast::<__m128i>();
        let wanted = _mm_set1_epi32(row.0 as i32);
        let low = _mm_cmpeq_epi32(_mm_loadu_si128(halves), wanted);
        let high = _mm_cmpeq_epi32(_mm_loadu_si128(halves.add(1)), wanted);
        _mm_movemask_epi8(_mm_packs_epi32(low, high))
    };
    // Each lane has two bits.
    (matches as u16).trailing_zeros() as usize / 2
}
