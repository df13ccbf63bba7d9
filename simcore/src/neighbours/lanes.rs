//! Lets a loop over a few numbers become vector instructions, though not all of them count.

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
