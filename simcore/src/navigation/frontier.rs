//! The open list of A*.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// Equal estimates come out in the order of their nodes, so a search does not depend on the heap's design.
pub(super) struct Frontier<Node>(BinaryHeap<Reverse<(u64, Node)>>);

impl<Node: Ord> Default for Frontier<Node> {
    fn default() -> Self {
        Self(BinaryHeap::new())
    }
}

impl<Node: Ord> Frontier<Node> {
    /// The estimate is at least 0, so its bits are in the order of its values.
    #[inline]
    pub fn push(&mut self, estimate: f64, node: Node) {
        self.0.push(Reverse((estimate.to_bits(), node)));
    }

    #[inline]
    pub fn pop(&mut self) -> Option<(f64, Node)> {
        self.0.pop().map(|Reverse((bits, node))| (f64::from_bits(bits), node))
    }
}
