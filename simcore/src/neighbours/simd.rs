//! The neighbour filter in AVX2. It multiplies and adds apart, as the scalar form does.
#![allow(unsafe_code)]

use std::arch::x86_64::*;
use std::ops::Range;

use super::filter::{Columns, Hits, PADDING, Probe};
use crate::space::Metric;

/// Proof that the processor has the instructions.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Avx2(());

const LANES: usize = 4;

const EUCLIDEAN: u8 = 0;
const MANHATTAN: u8 = 1;
const CHEBYSHEV: u8 = 2;

/// For each mask of kept lanes, the shuffle that packs them to the front, where a lane is `PARTS`
/// 32-bit words wide.
const fn packing<const PARTS: usize>() -> [[u32; 8]; 16] {
    let mut table = [[0; 8]; 16];
    let mut mask = 0;
    while mask < 16 {
        let (mut word, mut kept) = (0, 0);
        while word < LANES * PARTS {
            if mask >> (word / PARTS) & 1 == 1 {
                table[mask][kept] = word as u32;
                kept += 1;
            }
            word += 1;
        }
        mask += 1;
    }
    table
}

static PACK_TAGS: [[u32; 8]; 16] = packing::<1>();
static PACK_OFFSETS: [[u32; 8]; 16] = packing::<2>();

impl Avx2 {
    pub fn detect() -> Option<Self> {
        (is_x86_feature_detected!("avx2") && is_x86_feature_detected!("popcnt")).then_some(Self(()))
    }

    #[inline]
    pub(super) fn filter(
        self,
        columns: &Columns,
        runs: impl Iterator<Item = Range<usize>>,
        probe: &Probe,
        hits: &mut Hits,
    ) {
        macro_rules! for_shape {
            ($metric:ident) => {
                match (!columns.zs.is_empty(), probe.period.is_some()) {
                    (false, false) => kernel::<$metric, false, false>(columns, runs, probe, hits),
                    (false, true) => kernel::<$metric, false, true>(columns, runs, probe, hits),
                    (true, false) => kernel::<$metric, true, false>(columns, runs, probe, hits),
                    (true, true) => kernel::<$metric, true, true>(columns, runs, probe, hits),
                }
            };
        }
        // SAFETY: `self` exists, so the instructions do.
        unsafe {
            match probe.metric {
                Metric::Euclidean => for_shape!(EUCLIDEAN),
                Metric::Manhattan => for_shape!(MANHATTAN),
                Metric::Chebyshev => for_shape!(CHEBYSHEV),
            }
        }
    }
}

/// Runs are short and of any length. Taking each in blocks of several vectors wastes a few lanes,
/// but spares a mispredicted branch for most runs.
#[target_feature(enable = "avx2,popcnt")]
fn kernel<const METRIC: u8, const DEEP: bool, const WRAPS: bool>(
    columns: &Columns,
    runs: impl Iterator<Item = Range<usize>>,
    probe: &Probe,
    hits: &mut Hits,
) {
    let padded = columns.tags.len().min(columns.xs.len()).min(columns.ys.len());
    assert!(!DEEP || columns.zs.len() >= padded);
    let (sources, source_tags) =
        ([columns.xs.as_ptr(), columns.ys.as_ptr(), columns.zs.as_ptr()], columns.tags.as_ptr());
    let (place, period) = (probe.place, probe.period.unwrap_or_default());
    let limit = _mm256_set1_pd(if METRIC == EUCLIDEAN { probe.radius.squared } else { probe.radius.length });
    let except = _mm_set1_epi32(probe.except as i32);
    for Range { mut start, end } in runs {
        assert!(start <= end && end + PADDING <= padded);
        hits.reserve(end - start);
        let targets = [hits.dx.as_mut_ptr(), hits.dy.as_mut_ptr(), hits.dz.as_mut_ptr()];
        let (target_tags, mut len) = (hits.tags.as_mut_ptr(), hits.len);
        while start < end {
            let in_run = (1 << (end - start).min(PADDING)) - 1;
            for lane in (0..PADDING).step_by(LANES) {
                let offset = |axis: usize| {
                    // SAFETY: the column is padded past the run, as asserted above.
                    let others = unsafe { _mm256_loadu_pd(sources[axis].add(start + lane)) };
                    let direct = _mm256_sub_pd(others, _mm256_set1_pd(place[axis]));
                    if WRAPS { shorter_way(direct, period[axis]) } else { direct }
                };
                let (dx, dy) = (offset(0), offset(1));
                let dz = if DEEP { offset(2) } else { _mm256_setzero_pd() };
                let mut length = join::<METRIC>(term::<METRIC>(dx), term::<METRIC>(dy));
                if DEEP {
                    length = join::<METRIC>(length, term::<METRIC>(dz));
                }
                // SAFETY: as for the coordinates.
                let tags = unsafe { _mm_loadu_si128(source_tags.add(start + lane).cast()) };
                let within = _mm256_movemask_pd(_mm256_cmp_pd(length, limit, _CMP_LE_OQ));
                let asker = _mm_movemask_ps(_mm_castsi128_ps(_mm_cmpeq_epi32(tags, except)));
                let kept = (within & !asker & in_run >> lane & 15) as usize;
                // SAFETY: the tables' rows are 32 bytes long, and `reserve` left room for every
                // candidate and the padding.
                unsafe {
                    let order = _mm256_loadu_si256(PACK_OFFSETS[kept].as_ptr().cast());
                    let pack = |lanes| _mm256_permutevar8x32_ps(_mm256_castpd_ps(lanes), order);
                    _mm256_storeu_ps(targets[0].add(len).cast(), pack(dx));
                    _mm256_storeu_ps(targets[1].add(len).cast(), pack(dy));
                    if DEEP {
                        _mm256_storeu_ps(targets[2].add(len).cast(), pack(dz));
                    }
                    let order = _mm_loadu_si128(PACK_TAGS[kept].as_ptr().cast());
                    _mm_storeu_ps(
                        target_tags.add(len).cast(),
                        _mm_permutevar_ps(_mm_castsi128_ps(tags), order),
                    );
                }
                len += kept.count_ones() as usize;
            }
            start += PADDING;
        }
        hits.len = len;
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
fn term<const METRIC: u8>(offset: __m256d) -> __m256d {
    if METRIC == EUCLIDEAN {
        _mm256_mul_pd(offset, offset)
    } else {
        _mm256_andnot_pd(_mm256_set1_pd(-0.0), offset)
    }
}

#[inline]
#[target_feature(enable = "avx2")]
fn join<const METRIC: u8>(a: __m256d, b: __m256d) -> __m256d {
    if METRIC == CHEBYSHEV { _mm256_max_pd(a, b) } else { _mm256_add_pd(a, b) }
}

#[inline]
#[target_feature(enable = "avx2")]
fn shorter_way(difference: __m256d, period: f64) -> __m256d {
    let sign = _mm256_set1_pd(-0.0);
    let far = _mm256_cmp_pd(_mm256_andnot_pd(sign, difference), _mm256_set1_pd(0.5 * period), _CMP_GT_OQ);
    let signed_period = _mm256_or_pd(_mm256_and_pd(sign, difference), _mm256_set1_pd(period));
    _mm256_sub_pd(difference, _mm256_and_pd(far, signed_period))
}
