//! Numbers that describe the swarm as it is now. Nothing here runs unless someone asks.

use super::closest_pair;
use super::population::Population;
use super::swarm::Swarm;
use crate::attribute::AttributeKind;
use crate::geometry::Vec3;
use crate::neighbours::Hits;

pub(crate) const BUILT_IN: [&str; 4] = ["mean_neighbours", "polarisation", "min_separation", "components"];
pub(crate) const STATISTICS: [&str; 3] = ["mean", "min", "max"];

const CHUNK: usize = 128;

/// The metrics of [`BUILT_IN`], in that order.
pub(crate) fn built_in(swarm: &Swarm) -> [Option<f64>; 4] {
    let population = &swarm.population;
    let per_agent = |total: f64| (population.living > 0).then(|| total / population.living as f64);
    let (links, components) = neighbour_graph(swarm);
    let living = population.bodies.iter().filter(|body| body.is_alive());
    let heading = sum_in_any_order(living.map(|body| body.velocity.normalize_or_zero()));
    [
        per_agent(links as f64),
        per_agent(heading.length()),
        closest_pair::distance(swarm),
        Some(components as f64),
    ]
}

/// Adds vectors of length at most 1. Each is split into multiples of 2^-24 and of 2^-49, whose sums
/// are exact for up to 2^29 of them, so the order of the rows cannot show.
fn sum_in_any_order(vectors: impl Iterator<Item = Vec3>) -> Vec3 {
    let rounded = |vector: Vec3, magnitude: u32| {
        let shift = 1.5 * f64::from(1_u32 << magnitude);
        vector + shift - shift
    };
    let (coarse, fine) = vectors.fold((Vec3::ZERO, Vec3::ZERO), |(coarse, fine), vector| {
        let most = rounded(vector, 28);
        (coarse + most, fine + rounded(vector - most, 3))
    });
    coarse + fine
}

/// The number of directed links, and of the pieces that they join the living into.
fn neighbour_graph(swarm: &Swarm) -> (u64, usize) {
    let population = &swarm.population;
    let (index, mut hits) = (swarm.sensing.fill(&population.bodies, false), Hits::default());
    let mut parents: Vec<u32> = (0..population.bodies.len() as u32).collect();
    let (mut links, mut components) = (0, population.living);
    let (mut starts, mut rows, mut strangers) = (Vec::new(), Vec::new(), Vec::new());
    for (chunk, first) in population.bodies.chunks(CHUNK).zip((0..).step_by(CHUNK)) {
        rows.clear();
        rows.extend(first..first + chunk.len() as u32);
        let group = |row: &u32| population.bodies[*row as usize].group;
        for mut left in rows.chunk_by(|a, b| group(a) == group(b)) {
            while !left.is_empty() {
                swarm.sense(index, left, &mut hits, &mut starts);
                links += hits.len as u64;
                for (&row, ends) in left.iter().zip(starts.windows(2)) {
                    components -= join(
                        &mut parents,
                        row,
                        &hits.tags()[ends[0] as usize..ends[1] as usize],
                        &mut strangers,
                    );
                }
                left = &left[starts.len() - 1..];
            }
        }
    }
    (links, components)
}

/// Puts the others into the row's piece, and returns how many pieces fewer that makes.
fn join(parents: &mut [u32], row: u32, others: &[u32], strangers: &mut Vec<u32>) -> usize {
    let (mut own, mut joined, mut count) = (root(parents, row), 0, 0);
    // Most are plainly in the piece already. Picking out the rest takes no branch for each.
    strangers.resize(strangers.len().max(others.len()), 0);
    for &other in others {
        strangers[count] = other;
        count += usize::from(parents[other as usize] != own);
    }
    for &other in &strangers[..count] {
        let theirs = root(parents, other);
        joined += usize::from(theirs != own);
        parents[own.max(theirs) as usize] = own.min(theirs);
        own = own.min(theirs);
        parents[other as usize] = own;
    }
    joined
}

/// Union-find with path halving.
fn root(parents: &mut [u32], mut row: u32) -> u32 {
    while parents[row as usize] != row {
        parents[row as usize] = parents[parents[row as usize] as usize];
        row = parents[row as usize];
    }
    row
}

/// The [`STATISTICS`] of an attribute over the living agents that have it set.
pub(crate) fn statistics(population: &Population, name: &str) -> [Option<f64>; 3] {
    let attributes = &population.attributes;
    let is_wanted =
        |(declared, kind): &(String, AttributeKind)| declared == name && *kind != AttributeKind::Text;
    let columns: Vec<_> = population
        .facts
        .iter()
        .map(|group| attributes.declared[group.keys.range()].iter().position(is_wanted))
        .collect();
    let values = population
        .in_id_order()
        .filter_map(|body| Some(attributes.values[body.attributes as usize + columns[body.group.index()]?]));
    let start = (0_u64, 0.0, f64::INFINITY, f64::NEG_INFINITY);
    let (count, sum, min, max) =
        values.filter(|value| !value.is_nan()).fold(start, |(count, sum, min, max), value| {
            (count + 1, sum + value, value.min(min), value.max(max))
        });
    [sum / count as f64, min, max].map(|statistic| (count > 0).then_some(statistic))
}
