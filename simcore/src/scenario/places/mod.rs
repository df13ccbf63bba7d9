//! Turns the places that a scenario gives, in whatever units, into those of its space.

mod nearest_node;
mod parameters;
mod projection;
mod units;

use nearest_node::NodeFinder;
pub(super) use parameters::{take_units, units_key};
pub use projection::Projection;
pub(crate) use units::{Units, could_be_degrees};

use super::maps::Findings;
use crate::space::Space;
use crate::values::{Point, Vec3, xy};

/// A place in degrees may lie this many metres outside the map.
const FARTHEST_OUTSIDE_MAP: f64 = 100_000.0;

/// Why the place with an index cannot be used.
pub(crate) struct BadPlace {
    pub index: usize,
    pub problem: String,
}

impl Findings {
    /// `key` is that of the mapping which has the places, and could have `units`.
    pub(crate) fn put_in_metres(
        &mut self,
        places: &mut [Vec3],
        units: Option<Units>,
        key: &str,
    ) -> Result<(), BadPlace> {
        match units {
            Some(units) => self.convert(places, units),
            None => {
                self.doubt_metres(places, key);
                Ok(())
            }
        }
    }

    /// The same, but on a graph, places with units become their nearest nodes. Those without are node numbers.
    pub(crate) fn locate(
        &mut self,
        places: &mut [Vec3],
        units: Option<Units>,
        key: &str,
        space: &dyn Space,
    ) -> Result<(), BadPlace> {
        self.put_in_metres(places, units, key)?;
        units.map_or(Ok(()), |_| put_on_nodes(places, space))
    }

    /// A start is never a node's number, so on a graph each becomes its nearest node.
    pub(crate) fn locate_starts(
        &mut self,
        places: &mut [Vec3],
        units: Option<Units>,
        key: &str,
        space: &dyn Space,
    ) -> Result<(), BadPlace> {
        self.put_in_metres(places, units, key)?;
        put_on_nodes(places, space)
    }

    /// Like the starts that they belong to, whose units have been warned of already.
    pub(crate) fn locate_goals(
        &self,
        places: &mut [Vec3],
        units: Option<Units>,
        space: &dyn Space,
    ) -> Result<(), BadPlace> {
        self.convert(places, units.unwrap_or(Units::Metres))?;
        put_on_nodes(places, space)
    }

    fn convert(&self, places: &mut [Vec3], units: Units) -> Result<(), BadPlace> {
        replace_each(places, |place| {
            let [x, y] = units.standardise([place.x, place.y]);
            let flat = if units.are_geographic() { self.project([x, y])? } else { xy(x, y) };
            Ok(flat.with_z(place.z))
        })
    }

    fn project(&self, degrees @ [x, y]: [f64; 2]) -> Result<Vec3, String> {
        let projection = self.projection.ok_or(
            "a longitude and a latitude need a space whose GeoJSON file is in degrees or Web Mercator",
        )?;
        let distance = projection.distance_outside(degrees);
        let hint =
            if projection.distance_outside([y, x]) == 0.0 { "; the longitude comes first" } else { "" };
        if !could_be_degrees(degrees) {
            Err(format!("[{x}, {y}] is no longitude and latitude{hint}"))
        } else if distance > FARTHEST_OUTSIDE_MAP {
            Err(format!(
                "longitude {x} and latitude {y} lie {:.0} km outside the map{hint}",
                distance / 1000.0
            ))
        } else {
            Ok(projection.to_metres(degrees))
        }
    }

    fn doubt_metres(&mut self, places: &[Vec3], key: &str) {
        let Some(projection) = self.projection.filter(|_| !places.is_empty()) else { return };
        let is_on_map = |degrees| could_be_degrees(degrees) && projection.distance_outside(degrees) == 0.0;
        let order = if places.iter().all(|place| is_on_map([place.x, place.y])) {
            ""
        } else if places.iter().all(|place| is_on_map([place.y, place.x])) {
            " and put the longitude first"
        } else {
            return;
        };
        self.warnings.push(format!(
            "`{key}` is taken to be in metres, but all of it lies within the map's degrees; \
             give it `units: metres`, or `units: degrees`{order}"
        ));
    }
}

/// On a graph, replaces each location in metres by the place of the nearest node.
fn put_on_nodes(places: &mut [Vec3], space: &dyn Space) -> Result<(), BadPlace> {
    let Some(graph) = space.as_graph().filter(|_| !places.is_empty()) else { return Ok(()) };
    let finder = NodeFinder::of(graph);
    replace_each(places, |place| {
        let finder = finder.as_ref().ok_or("on a graph, only the nodes of a GeoJSON file have locations; others go by `nodes`, or by their numbers")?;
        finder.nearest(place).ok_or_else(|| format!("{}, in metres, is far from every node", Point(place)))
    })
}

fn replace_each(places: &mut [Vec3], by: impl Fn(Vec3) -> Result<Vec3, String>) -> Result<(), BadPlace> {
    for (index, place) in places.iter_mut().enumerate() {
        *place = by(*place).map_err(|problem| BadPlace { index, problem })?;
    }
    Ok(())
}
