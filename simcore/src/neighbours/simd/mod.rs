//! What is done in AVX2, with eight numbers to a vector. None of it changes a result.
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

mod filter;
mod plain;
mod rank_sort;

use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};

use super::lanes::LANES;

const EUCLIDEAN: u8 = 0;
const MANHATTAN: u8 = 1;
const CHEBYSHEV: u8 = 2;

/// Proof that the processor has AVX2, and the instructions that came with it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Avx2(());

impl Avx2 {
    pub fn detect() -> Option<Self> {
        let has_all = is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("fma")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("popcnt");
        has_all.then_some(Self(()))
    }
}

/// Asks for a value's cache line ahead of its use.
#[inline]
pub(super) fn prefetch(address: *const i8) {
    // SAFETY: every x86-64 processor has the instruction, which reads and writes nothing.
    unsafe { _mm_prefetch::<_MM_HINT_T0>(address) }
}
