//! The `map` key of a space, with the settings for each kind of file.

use std::path::Path;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::refuse_misplaced;
use crate::diagnostics::InputError;
use crate::files::{has_extension, is_yaml};
use crate::scenario::error::Mistake;
use crate::scenario::maps::{
    Filter, Findings, Polygons, is_geojson, read_geojson_map, read_moving_ai_map, read_ros_map,
};
use crate::scenario::places::Units;
use crate::space::{Continuous, OccupancyMap};

crate::params! {
    pub(crate) struct MapOptions {
        /// A ROS map's `.yaml`, a MovingAI `.map` or a `.geojson`, which brings the size and its own walls.
        map: Option<String> = None,
        /// What a ROS map's unknown cells are.
        unknown: Unknown = Unknown::Wall,
        /// What a GeoJSON file's polygons are: obstacles, or the free ground.
        polygons: Polygons = Polygons::Obstacles,
        /// What a GeoJSON file's coordinates count. By default its `crs` says, or else they are degrees.
        units: Option<Units> = None,
        /// Which of a GeoJSON file's features count, by a property or its values. The default is all.
        r#where: Option<Filter> = None,
    }
}

#[derive(PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Unknown {
    Wall,
    Free,
}

pub(crate) enum Map<Size> {
    Open(Size),
    Cells(OccupancyMap),
    Shapes(Box<Continuous>),
}

impl MapOptions {
    pub fn is_given(&self) -> bool {
        self.map.is_some()
    }

    /// Reads the map, unless the space has a size in its place. It fills the units into `resolved`.
    pub fn or_size<Size>(
        &self,
        size: Option<Size>,
        findings: &mut Findings,
        resolved: &mut Value,
    ) -> Result<Map<Size>, Mistake> {
        let path = Path::new(self.map.as_deref().unwrap_or_default());
        let is_ros = is_yaml(path);
        let is_geojson = is_geojson(path);
        // Stored scenarios have `units: degrees` in every space.
        let units = self.units.unwrap_or(Units::Degrees);
        refuse_misplaced(&[
            ("unknown", "a ROS map", self.unknown != Unknown::Wall && !is_ros),
            ("polygons", "a GeoJSON map", self.polygons != Polygons::Obstacles && !is_geojson),
            ("units", "a GeoJSON map", units != Units::Degrees && !is_geojson),
            ("where", "a GeoJSON map", self.r#where.is_some() && !is_geojson),
        ])?;
        resolved["units"] = units.name().into();
        let in_file = |error| Mistake::in_file("map", error);
        let map = match (size, self.is_given()) {
            (Some(size), false) => Ok(Map::Open(size)),
            (None, false) => return Err(InputError::new("expected a `size` or a `map`").into()),
            (Some(_), true) => return Err(InputError::of_key("size", "a map brings its own size").into()),
            _ if is_ros => read_ros_map(path, self.unknown == Unknown::Free, findings).map(Map::Cells),
            _ if is_geojson => {
                let read = read_geojson_map(path, self.polygons, self.units, self.r#where.as_ref(), findings);
                let (space, units) = read.map_err(in_file)?;
                resolved["units"] = units.name().into();
                Ok(Map::Shapes(space.into()))
            }
            _ if has_extension(path, &["map"]) => read_moving_ai_map(path, findings).map(Map::Cells),
            _ => {
                let expected =
                    "a ROS map's `.yaml` (which names its image), a MovingAI `.map` or a `.geojson`";
                return Err(
                    InputError::at("map", format!("expected {expected}, found {}", path.display())).into()
                );
            }
        };
        map.map_err(in_file)
    }
}
