//! One generated world, as the numbers that set it apart from its scenario.

use std::collections::BTreeSet;

use proptest::prelude::*;
use serde::{Deserialize, Serialize};

use super::domain::Domain;
use crate::values::Time;

/// Times and places are in thousandths of the run and of the space.
pub(super) const WHOLE: u64 = 1000;

/// One world that a [`CheckPlan`](super::CheckPlan) generates.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Case {
    pub(super) seed: u64,
    /// For each varied path, the number of its value.
    pub(super) picks: Vec<u64>,
    pub(super) faults: Vec<FaultDraw>,
    /// The places of those of the scenario's own faults that are left out.
    pub(super) dropped_faults: BTreeSet<usize>,
    /// The lowest corner, the width and the height.
    pub(super) obstacles: Vec<[u64; 4]>,
    /// Once set, a fault's agent is a rank and not a draw, so fewer agents leave it as it is.
    pub(super) is_ranked: bool,
    /// The end of the run, if it is cut short.
    pub(super) cut: Option<Time>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct FaultDraw {
    /// Its place in the list of kinds.
    pub kind: u64,
    pub agent: u64,
    /// Its start, its length or 0 for no end, and a jam's centre and radius.
    pub shares: [u64; 5],
}

pub(super) fn cases(
    domains: &[&Domain],
    fault_kinds: u64,
    most_faults: usize,
    most_obstacles: usize,
) -> impl Strategy<Value = Case> + use<> {
    let seeds = 0..1_000_000_u64;
    let picks: Vec<_> = domains.iter().map(|domain| picks(domain)).collect();
    let faults = prop::collection::vec(faults(fault_kinds), 0..=most_faults);
    let obstacle = [WHOLE, WHOLE, WHOLE / 3, WHOLE / 3].map(up_to);
    let obstacles = prop::collection::vec(obstacle, 0..=most_obstacles);
    (seeds, picks, faults, obstacles).prop_map(|(seed, picks, faults, obstacles)| Case {
        seed,
        picks,
        faults,
        obstacles,
        ..Case::default()
    })
}

fn picks(domain: &Domain) -> BoxedStrategy<u64> {
    match domain {
        Domain::Choices(_) => (0..=domain.last()).boxed(),
        _ => up_to(domain.last()).boxed(),
    }
}

fn faults(kinds: u64) -> impl Strategy<Value = FaultDraw> {
    let shares = [WHOLE, WHOLE / 2, WHOLE, WHOLE, WHOLE / 2].map(up_to);
    let parts = (0..kinds.max(1), any::<u32>(), shares);
    parts.prop_map(|(kind, agent, shares)| FaultDraw { kind, agent: agent.into(), shares })
}

/// Bugs gather at the ends of ranges, where uniform draws hardly ever fall.
fn up_to(last: u64) -> impl Strategy<Value = u64> {
    prop_oneof![1 => Just(0), 8 => 0..=last, 1 => Just(last)]
}
