//! Collects a graph's nodes and edges.

use indexmap::IndexSet;

use super::Graph;
use crate::space::SpaceError;

pub(crate) struct GraphBuilder {
    directed: bool,
    labels: IndexSet<String>,
    arcs: Vec<(u32, u32)>,
    /// One for each arc, or none at all.
    lengths: Vec<f64>,
}

impl GraphBuilder {
    pub fn new(directed: bool) -> Self {
        Self { directed, labels: IndexSet::new(), arcs: Vec::new(), lengths: Vec::new() }
    }

    pub fn number_of(&self, label: &str) -> Option<u32> {
        self.labels.get_index_of(label).map(|node| node as u32)
    }

    /// The number of the node with this label, which is added if it is new.
    pub fn node(&mut self, label: &str) -> u32 {
        self.number_of(label).unwrap_or_else(|| self.labels.insert_full(label.to_owned()).0 as u32)
    }

    /// Either all edges have a length, or none has.
    pub fn add_edge(&mut self, [from, to]: [u32; 2], length: Option<f64>) {
        self.arcs.push((from, to));
        self.lengths.extend(length);
        if !self.directed {
            self.arcs.push((to, from));
            self.lengths.extend(length);
        }
    }

    /// A repeated edge counts once, with its least length.
    pub fn build(self) -> Result<Graph, SpaceError> {
        let Self { directed, labels, mut arcs, mut lengths } = self;
        if lengths.is_empty() {
            arcs.sort_unstable();
            arcs.dedup();
        } else {
            let mut measured: Vec<_> = arcs.into_iter().zip(lengths).collect();
            measured.sort_unstable_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
            measured.dedup_by_key(|&mut (arc, _)| arc);
            (arcs, lengths) = measured.into_iter().unzip();
        }
        let starts = (0..=labels.len() as u32).map(|node| arcs.partition_point(|arc| arc.0 < node)).collect();
        let edges = arcs.iter().filter(|(from, to)| directed || from <= to).count();
        let targets = arcs.into_iter().map(|arc| arc.1).collect();
        let graph = Graph { labels, starts, targets, lengths, locations: Vec::new(), edges };
        if edges == 0 { Err(SpaceError::NoEdges) } else { Ok(graph) }
    }
}
