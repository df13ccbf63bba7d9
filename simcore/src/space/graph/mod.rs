//! A space of nodes and edges.

mod builder;

use std::collections::VecDeque;
use std::ops::ControlFlow;

pub(crate) use builder::GraphBuilder;
use indexmap::IndexSet;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Space, SpaceError, Travel};
use crate::values::{Bounds, Random, Vec3, xy};

/// Labelled nodes, numbered in the order in which the edges first name them. The place of a node
/// is `(number, 0)`, a distance is a number of hops along the edges, and a move takes one edge.
///
/// One that a scenario reads from a file may also have lengths, which paths go by, and locations.
#[derive(Clone, Debug)]
pub struct Graph {
    labels: IndexSet<String>,
    /// Where each node's targets start, and then where the last one's end.
    starts: Vec<usize>,
    /// Ascending for each node.
    targets: Vec<u32>,
    /// One for each target, or none at all.
    lengths: Vec<f64>,
    /// One for each node, or none at all.
    locations: Vec<Vec3>,
    edges: usize,
}

impl Graph {
    /// A graph whose edges lead both ways. A repeated edge counts once.
    pub fn undirected<L: AsRef<str>>(edges: impl IntoIterator<Item = [L; 2]>) -> Result<Self, SpaceError> {
        Self::new(edges, false)
    }

    /// A graph whose edges lead from their first node to their second. Agents sense and send along them.
    pub fn directed<L: AsRef<str>>(edges: impl IntoIterator<Item = [L; 2]>) -> Result<Self, SpaceError> {
        Self::new(edges, true)
    }

    pub(crate) fn new<L: AsRef<str>>(
        edges: impl IntoIterator<Item = [L; 2]>,
        directed: bool,
    ) -> Result<Self, SpaceError> {
        let mut graph = GraphBuilder::new(directed);
        for edge in edges {
            let ends = edge.map(|label| graph.node(label.as_ref()));
            graph.add_edge(ends, None);
        }
        graph.build()
    }

    pub(crate) fn located(self, locations: Vec<Vec3>) -> Self {
        Self { locations, ..self }
    }

    /// Where the nodes lie on their map, in the order of their numbers, if their file says so.
    pub fn locations(&self) -> Option<&[Vec3]> {
        (!self.locations.is_empty()).then_some(&self.locations)
    }

    pub(crate) fn has_lengths(&self) -> bool {
        !self.lengths.is_empty()
    }

    /// The length of the edge from one place to another, if there is one and edges have lengths.
    pub(crate) fn edge_length(&self, from: Vec3, to: Vec3) -> Option<f64> {
        let from = self.node(from)?;
        let nth = self.targets(from).binary_search(&self.node(to)?).ok()?;
        self.lengths.get(self.starts[from as usize] + nth).copied()
    }

    /// How many pieces it falls into, whichever way its edges point.
    pub(crate) fn piece_count(&self) -> usize {
        let nodes = 0..self.labels.len() as u32;
        let mut links: Vec<Vec<u32>> = nodes.clone().map(|node| self.targets(node).to_vec()).collect();
        for from in nodes.clone() {
            self.targets(from).iter().for_each(|&to| links[to as usize].push(from));
        }
        let mut is_reached = vec![false; links.len()];
        let mut pieces = 0;
        for first in nodes {
            pieces += usize::from(!is_reached[first as usize]);
            let mut open = vec![first];
            while let Some(node) = open.pop() {
                is_reached[node as usize] = true;
                open.append(&mut links[node as usize]);
            }
        }
        pieces
    }

    /// The nodes' labels, in the order of their numbers.
    pub fn labels(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        self.labels.iter().map(String::as_str)
    }

    /// The number of distinct edges.
    pub fn edge_count(&self) -> usize {
        self.edges
    }

    /// The place of the node with this label.
    pub fn place_of(&self, label: &str) -> Option<Vec3> {
        self.labels.get_index_of(label).map(|node| place(node as u32))
    }

    /// The label of the node at a place.
    pub fn label_at(&self, place: Vec3) -> Option<&str> {
        self.node(place).map(|node| self.labels[node as usize].as_str())
    }

    fn node(&self, place: Vec3) -> Option<u32> {
        let node = (place.x + 0.5) as u32;
        (self.bounds().contains(place) && (node as usize) < self.labels.len()).then_some(node)
    }

    fn targets(&self, node: u32) -> &[u32] {
        &self.targets[self.starts[node as usize]..self.starts[node as usize + 1]]
    }

    fn leads_to(&self, from: u32, to: u32) -> bool {
        from == to || self.targets(from).binary_search(&to).is_ok()
    }

    /// Visits the nodes within a number of hops, nearest first, until `visit` breaks.
    pub(crate) fn spread<B>(
        &self,
        from: Vec3,
        farthest: f64,
        mut visit: impl FnMut(Vec3, f64) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        let Some(from) = self.node(from) else { return ControlFlow::Continue(()) };
        if farthest < 2.0 {
            visit(place(from), 0.0)?;
            let mut others = self.targets(from).iter().filter(|&&node| node != from && farthest >= 1.0);
            return others.try_for_each(|&node| visit(place(node), 1.0));
        }
        let mut seen = FxHashSet::from_iter([from]);
        let mut queue = VecDeque::from([(from, 0.0)]);
        while let Some((node, hops)) = queue.pop_front() {
            visit(place(node), hops)?;
            if hops + 1.0 <= farthest {
                queue.extend(
                    self.targets(node)
                        .iter()
                        .filter(|&&next| seen.insert(next))
                        .map(|&next| (next, hops + 1.0)),
                );
            }
        }
        ControlFlow::Continue(())
    }

    /// The fewest hops from one of these places to another: one search from all of them at once, in
    /// which each node passes on the first two that reach it.
    pub(crate) fn least_distance(&self, places: impl Iterator<Item = Vec3>) -> Option<f64> {
        let mut queue: VecDeque<_> =
            places.filter_map(|place| self.node(place)).map(|node| (node, node, 0.0)).collect();
        let mut reached = FxHashMap::<u32, [Option<u32>; 2]>::default();
        if queue.iter().any(|&(node, ..)| reached.insert(node, [Some(node), None]).is_some()) {
            return Some(0.0);
        }
        while let Some((node, source, hops)) = queue.pop_front() {
            for &next in self.targets(node) {
                match reached.entry(next).or_default() {
                    [Some(first), _] if *first == source => continue,
                    [Some(first), _] if *first == next => return Some(hops + 1.0),
                    [slot @ None, _] | [_, slot @ None] => *slot = Some(source),
                    _ => continue,
                }
                queue.push_back((next, source, hops + 1.0));
            }
        }
        None
    }
}

fn place(node: u32) -> Vec3 {
    xy(node.into(), 0.0)
}

impl Space for Graph {
    fn bounds(&self) -> Bounds {
        Bounds::new(xy(-0.5, -0.5), xy(self.labels.len() as f64 - 0.5, 0.5))
    }

    fn is_free(&self, place: Vec3) -> bool {
        self.node(place).is_some()
    }

    fn offset(&self, from: Vec3, to: Vec3) -> Vec3 {
        xy(self.distance(from, to), 0.0)
    }

    /// Infinite if no path leads there.
    fn distance(&self, from: Vec3, to: Vec3) -> f64 {
        let (Some(start), Some(end)) = (self.node(from), self.node(to)) else { return f64::INFINITY };
        if self.leads_to(start, end) {
            return f64::from(start != end);
        }
        let arrives =
            |at, hops| if at == place(end) { ControlFlow::Break(hops) } else { ControlFlow::Continue(()) };
        self.spread(from, f64::INFINITY, arrives).break_value().unwrap_or(f64::INFINITY)
    }

    fn travel(&self, from: Vec3, to: Vec3) -> Travel {
        match (self.node(from), self.node(to)) {
            (Some(start), Some(end)) if self.leads_to(start, end) => Travel::Arrived(place(end)),
            _ => Travel::Stopped(from),
        }
    }

    fn walls_between(&self, _: Vec3, _: Vec3) -> u32 {
        0
    }

    fn random_free(&self, random: &Random, within: Bounds) -> Option<Vec3> {
        let [first, last] =
            [self.bounds().clamp(within.min()).x.ceil(), self.bounds().clamp(within.max()).x.floor()];
        (first <= last).then(|| place(first as u32 + random.below((last - first) as usize + 1) as u32))
    }

    fn adjacent(&self, at: Vec3, places: &mut Vec<Vec3>) {
        places.extend(self.node(at).into_iter().flat_map(|node| self.targets(node)).map(|&node| place(node)));
    }

    fn as_graph(&self) -> Option<&Graph> {
        Some(self)
    }

    fn free_share(&self) -> f64 {
        1.0
    }
}
