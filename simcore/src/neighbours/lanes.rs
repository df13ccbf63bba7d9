//! Lets a loop over a few numbers become vector instructions, though not all of them count.

use crate::abi::Row;

pub(super) const LANES: usize = 8;

/// For each count, all bits in that many lanes.
pub(super) static LANES_BELOW: [[u32; LANES]; LANES + 1] = {
    let mut table = [[0; LANES]; LANES + 1];
    let mut count = 1;
    while count <= LANES {
        table[count] = table[count - 1];
        table[count][count - 1] = u32::MAX;
        count += 1;
    }
    table
};

/// The first lane that holds a row, or `LANES`.
#[inline(always)]
pub(super) fn lane_of(row: Row, tags: &[Row; LANES]) -> usize {
    #[cfg(target_arch = "x86_64")]
    return super::simd::lane_of(row, tags);
    #[cfg(not(target_arch = "x86_64"))]
    tags.iter().position(|&tag| tag == row).unwrap_or(LANES)
}
