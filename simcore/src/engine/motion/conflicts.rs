//! Decides who gets a cell that more agents have moved into than it has room for.

use rustc_hash::FxHashSet;

use super::swaps::forbidden_claims;
use crate::abi::Seat;
use crate::engine::state::{CellOccupancy, Claim, Population, WorldState};
use crate::values::{Random, Vec3};

/// Sends back those who have moved into a cell with no room for them, as lots decide.
#[inline]
pub(crate) fn settle_conflicts(state: &mut WorldState, random: &Random) {
    let now = state.clock().now();
    let Some((occupancy, population)) = state.occupancy_to_settle() else { return };
    let mut refused = Vec::new();
    if !occupancy.allows_swaps() || occupancy.claims().iter().any(|claim| occupancy.is_overfull(claim.to)) {
        let lots = random.named("lots").numbered(now.as_nanos());
        let lot = |seat| lots.numbered(population.id(seat).0).bits();
        let claims = occupancy.claims().to_vec();
        refused = if occupancy.allows_swaps() {
            withdraw_excess(occupancy, claims, lot)
        } else {
            withdraw_passing(occupancy, population, claims, lot)
        };
    }
    occupancy.forget_claims();
    for (seat, from) in refused {
        state.refuse_move(seat, from);
    }
}

/// One who is sent back fills a cell again, which may be in the way of another.
fn withdraw_passing(
    occupancy: &mut CellOccupancy,
    population: &Population,
    mut claims: Vec<Claim>,
    lot: impl Fn(Seat) -> u64,
) -> Vec<(Seat, Vec3)> {
    let mut refused = Vec::new();
    let without = |claims: &mut Vec<Claim>, refused: &[(Seat, Vec3)]| {
        let seats: FxHashSet<Seat> = refused.iter().map(|&(seat, _)| seat).collect();
        claims.retain(|claim| !seats.contains(&claim.seat));
    };
    loop {
        let known = refused.len();
        for claim in forbidden_claims(occupancy, population, &claims) {
            refused.push((claim.seat, occupancy.withdraw(claim)));
        }
        without(&mut claims, &refused[known..]);
        refused.extend(withdraw_excess(occupancy, claims.clone(), &lot));
        without(&mut claims, &refused[known..]);
        if refused.len() == known {
            return refused;
        }
    }
}

/// All moves have happened at once, so a cell that is being left has room. From a cell that is then
/// too full, the newcomers with the highest lots go back, which may overfill another.
/// Returns their seats, and where they go back to.
fn withdraw_excess(
    occupancy: &mut CellOccupancy,
    mut claims: Vec<Claim>,
    lot: impl Fn(Seat) -> u64,
) -> Vec<(Seat, Vec3)> {
    let mut overfull: Vec<u64> =
        claims.iter().map(|claim| claim.to).filter(|&cell| occupancy.is_overfull(cell)).collect();
    claims.sort_by_cached_key(|claim| (claim.to, lot(claim.seat), claim.seat));

    // At the first claim on each cell, how many of its claims still stand.
    let mut standing = Vec::with_capacity(claims.len());
    for rivals in claims.chunk_by(|a, b| a.to == b.to) {
        standing.extend(std::iter::repeat_n(rivals.len(), rivals.len()));
    }

    let mut refused = Vec::new();
    while let Some(cell) = overfull.pop() {
        while occupancy.is_overfull(cell) {
            let first = claims.partition_point(|claim| claim.to < cell);
            standing[first] -= 1;
            let loser = claims[first + standing[first]];
            refused.push((loser.seat, occupancy.withdraw(loser)));
            overfull.push(loser.from);
        }
    }
    refused
}
