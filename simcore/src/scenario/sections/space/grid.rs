//! `type: grid`.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::map::{Map, MapOptions};
use super::shape::ZonesSection;
use crate::diagnostics::InputError;
use crate::scenario::error::Mistake;
use crate::scenario::maps::Findings;
use crate::space::{Grid, Metric};

crate::params! {
    /// Cells at whole coordinates from zero, of a given number or from a map.
    pub(crate) struct GridSection {
        /// The number of cells along each side: two numbers, or three.
        #[schemars(length(min = 2, max = 3))]
        size: Option<Vec<u64>> = None,
        #[serde(flatten)]
        map: MapOptions = MapOptions::default(),
        /// Whether each side joins the opposite one.
        wrap: bool = false,
        /// How many agents fit into one cell. The default is any number.
        #[schemars(range(min = 1))]
        capacity: Option<u32> = None,
        /// Whether two agents may exchange cells, and any may pass through a full one.
        swaps: bool = true,
        /// How distances are measured.
        metric: MetricName = MetricName::Chebyshev,
        /// Named shapes that block nothing, such as a nest or a charger.
        pub(super) zones: Option<ZonesSection> = None,
    }
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum MetricName {
    Chebyshev,
    Manhattan,
    Euclidean,
}

impl GridSection {
    pub fn into_space(self, findings: &mut Findings, resolved: &mut Value) -> Result<Grid, Mistake> {
        let grid = match self.map.or_size(self.size, findings, resolved)? {
            Map::Open(size) => Grid::with_layers(size[0], size[1], size.get(2).copied().unwrap_or(1))
                .map_err(|error| InputError::at("size", error)),
            Map::Cells(map) => Grid::from_map(map).map_err(|error| InputError::at("map", error)),
            Map::Shapes(_) => {
                Err(InputError::at("map", "a GeoJSON map has no cells; use `type: continuous`"))
            }
        };
        let grid = grid?.with_capacity(self.capacity.unwrap_or(0)).with_metric(match self.metric {
            MetricName::Chebyshev => Metric::Chebyshev,
            MetricName::Manhattan => Metric::Manhattan,
            MetricName::Euclidean => Metric::Euclidean,
        });
        let grid = if self.swaps { grid } else { grid.without_swaps() };
        Ok(if self.wrap { grid.wrapped() } else { grid })
    }
}
