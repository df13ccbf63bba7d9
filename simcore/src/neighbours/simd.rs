//! The neighbour filter in AVX2. It multiplies and adds apart, as the scalar form does.
#![allow(unsafe_code)]

use std::arch::x86_64::*;
use std::ops::Range;

use super::filter::{Columns, Hits, PADDING, Probe, Search, Sieve};
use crate::space::Metric;

/// Proof that the processor has the instructions.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Avx2(());

/// Two vectors of places make one of tags.
const LANES: usize = 8;

const EUCLIDEAN: u8 = 0;
const MANHATTAN: u8 = 1;
const CHEBYSHEV: u8 = 2;

/// For each mask of kept lanes, the lanes in the order that packs them to the front.
static PACKING: [[u8; LANES]; 256] = {
    let mut table = [[0; LANES]; 256];
    let mut mask = 0_usize;
    while mask < 256 {
        let mut left = mask;
        while left != 0 {
            table[mask][(mask ^ left).count_ones() as usize] = left.trailing_zeros() as u8;
            left &= left - 1;
        }
        mask += 1;
    }
    table
};

impl Avx2 {
    pub fn detect() -> Option<Self> {
        (is_x86_feature_detected!("avx2") && is_x86_feature_detected!("popcnt")).then_some(Self(()))
    }

    #[inline]
    pub(super) fn run(self, metric: Metric, search: impl Search) {
        #[target_feature(enable = "avx2,popcnt")]
        fn with<const METRIC: u8>(proof: Avx2, search: impl Search) {
            search.run(Vectors::<METRIC>(proof));
        }
        // SAFETY: `self` exists, so the instructions do.
        unsafe {
            match metric {
                Metric::Euclidean => with::<EUCLIDEAN>(self, search),
                Metric::Manhattan => with::<MANHATTAN>(self, search),
                Metric::Chebyshev => with::<CHEBYSHEV>(self, search),
            }
        }
    }
}

#[derive(Clone, Copy)]
struct Vectors<const METRIC: u8>(Avx2);

impl<const METRIC: u8> Sieve for Vectors<METRIC> {
    /// Runs are short and of any length. Where they tend to fill more than one vector, taking two
    /// at a time wastes a few lanes, but spares a mispredicted branch.
    #[inline(always)]
    fn sift(self, columns: &Columns, Range { mut start, end }: Range<usize>, probe: &Probe, hits: &mut Hits) {
        let padded = columns.tags.len().min(columns.xs.len()).min(columns.ys.len());
        assert!(
            start <= end && end + PADDING <= padded && (columns.zs.is_empty() || columns.zs.len() >= padded)
        );
        hits.reserve(end - start);
        let (target, mut len) = (hits.tags.as_mut_ptr(), hits.len);
        loop {
            let in_run = (1 << (end - start).min(PADDING)) - 1;
            // SAFETY: the instructions exist, the columns are padded past the run as asserted above,
            // and `reserve` left room for every candidate and the padding.
            unsafe {
                len += Self::keep(columns, start, in_run, probe, target.add(len));
                start += LANES;
                if probe.is_dense {
                    len += Self::keep(columns, start, in_run >> LANES, probe, target.add(len));
                    start += LANES;
                }
            }
            if start >= end {
                break;
            }
        }
        hits.len = len;
    }
}

impl<const METRIC: u8> Vectors<METRIC> {
    /// Writes the tags of the `wanted` lanes that the probe reaches, and returns their number.
    ///
    /// # Safety
    /// The instructions exist, and the columns from `first` on and the target have all the lanes.
    #[inline(always)]
    unsafe fn keep(columns: &Columns, first: usize, wanted: i32, probe: &Probe, target: *mut u32) -> usize {
        // SAFETY: by the caller's promise.
        unsafe {
            let within =
                Self::within(columns, first, probe) | Self::within(columns, first + LANES / 2, probe) << 4;
            let tags = _mm256_loadu_si256(columns.tags.as_ptr().add(first).cast());
            let is_asker = _mm256_cmpeq_epi32(tags, _mm256_set1_epi32(probe.except as i32));
            let kept = (within & wanted & !_mm256_movemask_ps(_mm256_castsi256_ps(is_asker))) as u8;
            let order = _mm256_cvtepu8_epi32(_mm_loadl_epi64(PACKING[usize::from(kept)].as_ptr().cast()));
            _mm256_storeu_si256(target.cast(), _mm256_permutevar8x32_epi32(tags, order));
            kept.count_ones() as usize
        }
    }

    /// A mask of the four places from `first` on that are within the radius.
    ///
    /// # Safety
    /// As for `keep`.
    #[inline(always)]
    unsafe fn within(columns: &Columns, first: usize, probe: &Probe) -> i32 {
        // SAFETY: by the caller's promise.
        unsafe {
            let mut length = join::<METRIC>(
                Self::along(&columns.xs, 0, first, probe),
                Self::along(&columns.ys, 1, first, probe),
            );
            if !columns.zs.is_empty() {
                length = join::<METRIC>(length, Self::along(&columns.zs, 2, first, probe));
            }
            let limit = if METRIC == EUCLIDEAN { probe.radius.squared } else { probe.radius.length };
            _mm256_movemask_pd(_mm256_cmp_pd(length, _mm256_set1_pd(limit), _CMP_LE_OQ))
        }
    }

    /// One axis's part of four lengths.
    ///
    /// # Safety
    /// As for `keep`.
    #[inline(always)]
    unsafe fn along(column: &[f64], axis: usize, first: usize, probe: &Probe) -> __m256d {
        // SAFETY: by the caller's promise.
        unsafe {
            let mut offset =
                _mm256_sub_pd(_mm256_loadu_pd(column.as_ptr().add(first)), _mm256_set1_pd(probe.place[axis]));
            if METRIC != EUCLIDEAN || probe.period.is_some() {
                offset = _mm256_andnot_pd(_mm256_set1_pd(-0.0), offset);
            }
            if let Some(period) = probe.period {
                offset = _mm256_min_pd(offset, _mm256_sub_pd(_mm256_set1_pd(period[axis]), offset));
            }
            if METRIC == EUCLIDEAN { _mm256_mul_pd(offset, offset) } else { offset }
        }
    }
}

/// Asks for a value's cache line ahead of its use.
#[inline]
pub(super) fn prefetch(address: *const i8) {
    // SAFETY: every x86-64 processor has the instruction, which reads and writes nothing.
    unsafe { _mm_prefetch::<_MM_HINT_T0>(address) }
}

#[inline]
#[target_feature(enable = "avx2")]
fn join<const METRIC: u8>(a: __m256d, b: __m256d) -> __m256d {
    if METRIC == CHEBYSHEV { _mm256_max_pd(a, b) } else { _mm256_add_pd(a, b) }
}
