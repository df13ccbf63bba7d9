//! Numbers that describe the swarm as it is now. Nothing here runs unless someone asks.

use super::population::Population;
use super::swarm::Swarm;
use crate::abi::Body;
use crate::attribute::AttributeKind;
use crate::geometry::Vec3;
use crate::neighbours::{Hits, Index, Lattice, Purpose, Radius};
use crate::random::Random;
use crate::space::Graph;

pub(crate) const BUILT_IN: [&str; 4] = ["mean_neighbours", "polarisation", "min_separation", "components"];
pub(crate) const STATISTICS: [&str; 3] = ["mean", "min", "max"];

const CHUNK: usize = 128;

/// The metrics of [`BUILT_IN`], in that order.
pub(crate) fn built_in(swarm: &Swarm) -> [Option<f64>; 4] {
    let population = &swarm.population;
    let per_agent = |total: f64| (population.living > 0).then(|| total / population.living as f64);
    let (links, components) = neighbour_graph(swarm);
    let heading: Vec3 = population.in_id_order().map(|body| body.velocity.normalize_or_zero()).sum();
    [per_agent(links as f64), per_agent(heading.length()), min_separation(swarm), Some(components as f64)]
}

/// The number of directed links, and of the pieces that they join the living into.
fn neighbour_graph(swarm: &Swarm) -> (u64, usize) {
    let population = &swarm.population;
    let (index, mut hits) = (swarm.sensing.fill(&population.bodies, false), Hits::default());
    let mut parents: Vec<u32> = (0..population.bodies.len() as u32).collect();
    let (mut links, mut components) = (0, population.living);
    let (mut starts, mut rows) = (Vec::new(), Vec::new());
    for (chunk, first) in population.bodies.chunks(CHUNK).zip((0..).step_by(CHUNK)) {
        rows.clear();
        rows.extend(first..first + chunk.len() as u32);
        let group = |row: &u32| population.bodies[*row as usize].group;
        for mut left in rows.chunk_by(|a, b| group(a) == group(b)) {
            while !left.is_empty() {
                swarm.sense(index, left, &mut hits, &mut starts);
                links += hits.len as u64;
                for (&row, ends) in left.iter().zip(starts.windows(2)) {
                    components -= join(&mut parents, row, &hits.tags()[ends[0] as usize..ends[1] as usize]);
                }
                left = &left[starts.len() - 1..];
            }
        }
    }
    (links, components)
}

/// Puts the others into the row's piece, and returns how many pieces fewer that makes.
fn join(parents: &mut [u32], row: u32, others: &[u32]) -> usize {
    let (mut own, mut joined) = (root(parents, row), 0);
    for &other in others {
        let theirs = root(parents, other);
        if theirs != own {
            parents[own.max(theirs) as usize] = own.min(theirs);
            (own, joined) = (own.min(theirs), joined + 1);
        }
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

/// Rabin's closest pair: the least distance among random pairs is a radius within which, on
/// average, few pairs lie.
fn min_separation(swarm: &Swarm) -> Option<f64> {
    let (population, space, random) = (&swarm.population, &*swarm.space, Random::new(0));
    let living: Vec<&Body> = population.bodies.iter().filter(|body| body.is_alive()).collect();
    if let Some(graph) = space.downcast::<Graph>() {
        return graph.least_distance(living.iter().map(|body| body.position));
    }
    let sampled =
        (1..living.len()).map(|nth| space.distance(living[nth].position, living[random.below(nth)].position));
    let mut least = sampled.reduce(f64::min)?;
    if least > 0.0 {
        let mut index = Index::new(Purpose::Radio, swarm.width, Lattice::new(space, least, living.len()));
        index.fill(&population.bodies, false, false);
        let mut hits = Hits::default();
        for body in living {
            hits.len = 0;
            index.query(
                space,
                body.position,
                Radius::new(least),
                population.rows[body.seat as usize],
                &mut hits,
            );
            let distances = hits
                .tags()
                .iter()
                .map(|&row| space.distance(body.position, population.bodies[row as usize].position));
            least = distances.fold(least, f64::min);
            if least == 0.0 {
                break;
            }
        }
    }
    least.is_finite().then_some(least)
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
