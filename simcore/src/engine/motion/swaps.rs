//! Keeps agents on a grid with `swaps: false` from getting past each other.

use rustc_hash::FxHashSet;

use crate::engine::state::{CellOccupancy, Claim, Population};
use crate::values::Vec3;

/// Those of the standing claims that exchange two cells, or pass through one that is now full.
pub(super) fn forbidden_claims(
    occupancy: &CellOccupancy,
    population: &Population,
    claims: &[Claim],
) -> Vec<Claim> {
    let moves: FxHashSet<[u64; 2]> = claims.iter().map(|claim| [claim.from, claim.to]).collect();
    let is_forbidden = |claim: &&Claim| {
        // A jump leaves an agent at rest, and passes through nothing.
        let has_walked = population.body(claim.seat).velocity != Vec3::ZERO;
        moves.contains(&[claim.to, claim.from]) || (has_walked && occupancy.passes_full_cell(claim))
    };
    claims.iter().filter(is_forbidden).copied().collect()
}
