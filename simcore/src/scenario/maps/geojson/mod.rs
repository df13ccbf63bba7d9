//! GeoJSON, whose polygons are walls or the free ground, and whose lines are a graph.

mod crs;
mod features;
mod filter;
mod network;
mod walls;

use std::path::Path;

pub(crate) use filter::Filter;
pub(crate) use network::{Network, read_network};
pub(crate) use walls::{Polygons, read_geojson_map};

pub(crate) fn is_geojson(path: &Path) -> bool {
    crate::files::has_extension(path, &["geojson", "json"])
}
