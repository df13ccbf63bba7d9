//! The node that stands for a location on a road network or a route graph.

use crate::space::Graph;
use crate::values::{Bounds, Vec3, xy};

pub(super) struct NodeFinder {
    /// Each node's location and number, ascending along the longer side.
    nodes: Vec<(Vec3, usize)>,
    axis: usize,
    bounds: Bounds,
}

impl NodeFinder {
    /// `None` if the graph's nodes have no locations.
    pub fn of(graph: &Graph) -> Option<Self> {
        let locations = graph.locations()?;
        let bounds = Bounds::around(locations.iter().copied());
        let axis = usize::from(bounds.size().y > bounds.size().x);
        let mut nodes: Vec<_> = locations.iter().copied().zip(0..).collect();
        nodes.sort_by(|a, b| a.0[axis].total_cmp(&b.0[axis]));
        Some(Self { nodes, axis, bounds })
    }

    /// The place of the nearest node, or of the first of several. There is none for a location that is
    /// farther from the network than that is wide.
    pub fn nearest(&self, location: Vec3) -> Option<Vec3> {
        let Self { nodes, axis, bounds } = self;
        if location.distance(bounds.clamp(location)) > bounds.size().max_element() {
            return None;
        }
        let (before, after) = nodes.split_at(nodes.partition_point(|node| node.0[*axis] < location[*axis]));
        let mut best = (f64::INFINITY, 0);
        for side in [&mut before.iter().rev() as &mut dyn Iterator<Item = _>, &mut after.iter()] {
            for &(other, node) in side {
                if (other[*axis] - location[*axis]).abs() > best.0 {
                    break;
                }
                if (other.distance(location), node) < best {
                    best = (other.distance(location), node);
                }
            }
        }
        Some(xy(best.1 as f64, 0.0))
    }
}
