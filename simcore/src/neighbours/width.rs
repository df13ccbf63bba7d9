//! Picks the instructions that filter candidates.

use crate::abi::Span;

/// Which instructions filter candidates.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Width {
    Scalar,
    #[cfg(target_arch = "x86_64")]
    Avx2(super::simd::Avx2),
}

impl Width {
    /// The widest that this processor has.
    pub fn widest() -> Self {
        #[cfg(target_arch = "x86_64")]
        if let Some(proof) = super::simd::Avx2::detect() {
            return Self::Avx2(proof);
        }
        Self::Scalar
    }

    /// Each that this processor has.
    #[cfg(test)]
    pub fn all() -> Vec<Self> {
        match Self::widest() {
            Self::Scalar => vec![Self::Scalar],
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(proof) => vec![Self::Scalar, Self::Avx2(proof.without_avx512()), Self::Avx2(proof)],
        }
    }

    pub fn has_vectors(self) -> bool {
        !matches!(self, Self::Scalar)
    }

    /// Sorts each of some short lists, within which the numbers differ and are below 2^31.
    pub fn sort_lists(self, items: &mut [u32], lists: &[Span]) {
        match self {
            Self::Scalar => lists.iter().for_each(|list| items[list.range()].sort_unstable()),
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(proof) => proof.sort_lists(items, lists),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::values::Random;

    #[test]
    fn lists_of_every_length_are_sorted_each_within_itself() {
        let random = Random::new(0);
        let mut lists = Vec::new();
        let mut end = 0;
        for len in (0..130).chain((0..30).rev()) {
            lists.push(Span { start: end, end: end + len });
            end += len;
        }
        let mut items: Vec<u32> = (0..end).map(|number| number * 200_000).collect();
        random.shuffle(&mut items);
        let mut expected = items.clone();
        lists.iter().for_each(|list| expected[list.range()].sort());
        Width::widest().sort_lists(&mut items, &lists);
        assert_eq!(items, expected);
    }
}
