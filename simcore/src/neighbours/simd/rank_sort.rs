//! Sorts many short lists, by counting for each number how many are lower. No branch depends on their order.

use std::arch::x86_64::*;

use super::{Avx2, LANES};
use crate::abi::Span;

/// Three vectors' worth, which most lists of neighbours fit into.
const AT_ONCE: usize = 3 * LANES;
/// The work grows with the square of a list's length, so a longer one is sorted the usual way.
const LONGEST: usize = 4 * AT_ONCE;

impl Avx2 {
    /// The numbers within a list differ, and are below 2^31.
    pub(in crate::neighbours) fn sort_lists(self, items: &mut [u32], lists: &[Span]) {
        // SAFETY: `self` exists, so the instructions do.
        unsafe { sort_lists(items, lists) }
    }
}

#[target_feature(enable = "avx2")]
fn sort_lists(items: &mut [u32], lists: &[Span]) {
    let mut numbers = [0; LONGEST];
    let mut ranks = [0; LONGEST];
    for list in lists {
        let len = list.len();
        let rest = &mut items[list.start as usize..];
        if len > LONGEST || rest.len() < LONGEST {
            rest[..len].sort_unstable();
            continue;
        }
        // What lies past the list's end gets a rank too, which is not used.
        for first in (0..len).step_by(AT_ONCE) {
            let part = rest[first..].first_chunk().expect("the longest list would fit");
            numbers[first..][..AT_ONCE].copy_from_slice(part);
            ranks[first..][..AT_ONCE].copy_from_slice(&ranks_of(part, &rest[..len]));
        }
        for (&rank, &number) in ranks[..len].iter().zip(&numbers) {
            rest[rank as usize] = number;
        }
    }
}

#[inline]
#[target_feature(enable = "avx2")]
fn ranks_of(numbers: &[u32; AT_ONCE], among: &[u32]) -> [u32; AT_ONCE] {
    // SAFETY: both types are 24 numbers, for which any bits are valid.
    let numbers: [__m256i; 3] = unsafe { std::mem::transmute(*numbers) };
    let mut ranks = [_mm256_setzero_si256(); 3];
    for &other in among {
        let other = _mm256_set1_epi32(other as i32);
        for (ranks, &numbers) in ranks.iter_mut().zip(&numbers) {
            *ranks = _mm256_sub_epi32(*ranks, _mm256_cmpgt_epi32(numbers, other));
        }
    }
    // SAFETY: as above.
    unsafe { std::mem::transmute(ranks) }
}
