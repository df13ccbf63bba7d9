//! Points and boxes. Every space uses three coordinates; `z` is zero in a flat one.

use std::borrow::Cow;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Serialize};

/// A place, an offset or a velocity: glam's `DVec3`.
pub type Vec3 = glam::DVec3;

/// The flat vector `(x, y, 0)`.
#[inline]
pub const fn xy(x: f64, y: f64) -> Vec3 {
    Vec3::new(x, y, 0.0)
}

/// A vector as a parameter: `[x, y]` or `[x, y, z]`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Vec<f64>", into = "Vec<f64>")]
pub struct Point(pub Vec3);

impl TryFrom<Vec<f64>> for Point {
    type Error = &'static str;

    fn try_from(numbers: Vec<f64>) -> Result<Self, Self::Error> {
        match numbers[..] {
            [x, y] => Ok(Self(xy(x, y))),
            [x, y, z] => Ok(Self(Vec3::new(x, y, z))),
            _ => Err("expected two or three numbers"),
        }
    }
}

impl From<Point> for Vec<f64> {
    fn from(Point(at): Point) -> Self {
        if at.z == 0.0 { vec![at.x, at.y] } else { at.to_array().into() }
    }
}

impl std::fmt::Display for Point {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{:?}", Vec::from(*self))
    }
}

impl JsonSchema for Point {
    fn schema_name() -> Cow<'static, str> {
        "Point".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({ "type": "array", "items": { "type": "number" }, "minItems": 2, "maxItems": 3 })
    }
}

/// A box with its sides along the axes, boundary included.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[repr(C)]
pub struct Bounds {
    min: Vec3,
    max: Vec3,
}

impl Bounds {
    /// The box with these opposite corners.
    pub fn new(a: Vec3, b: Vec3) -> Self {
        Self { min: a.min(b), max: a.max(b) }
    }

    /// The least box that holds the places, of which there must be one.
    pub(crate) fn around(places: impl Iterator<Item = Vec3>) -> Self {
        let widened = |(min, max): (Vec3, Vec3), place| (min.min(place), max.max(place));
        let (min, max) = places.fold((Vec3::INFINITY, Vec3::NEG_INFINITY), widened);
        Self { min, max }
    }

    /// The lowest corner.
    #[inline]
    pub fn min(&self) -> Vec3 {
        self.min
    }

    /// The highest corner.
    #[inline]
    pub fn max(&self) -> Vec3 {
        self.max
    }

    /// The length of each side.
    #[inline]
    pub fn size(&self) -> Vec3 {
        self.max - self.min
    }

    /// 2 if the box is flat, else 3.
    #[inline]
    pub fn dimensions(&self) -> usize {
        if self.max.z > self.min.z { 3 } else { 2 }
    }

    /// Whether the place is inside or on the boundary.
    #[inline]
    pub fn contains(&self, place: Vec3) -> bool {
        place.cmpge(self.min).all() && place.cmple(self.max).all()
    }

    /// Whether the place is inside and off the upper edges, which on a torus are the lower ones.
    #[inline]
    pub(crate) fn holds(&self, place: Vec3) -> bool {
        let holds = |axis: usize| (self.min[axis] <= place[axis]) & (place[axis] < self.max[axis]);
        holds(0) & holds(1) & (holds(2) | (place.z == self.min.z))
    }

    /// Like [`holds`](Self::holds), on the first two axes.
    #[inline]
    pub(crate) fn holds_flat(&self, place: Vec3) -> bool {
        self.min.x <= place.x && place.x < self.max.x && self.min.y <= place.y && place.y < self.max.y
    }

    /// The nearest place in the box.
    #[inline]
    pub fn clamp(&self, place: Vec3) -> Vec3 {
        place.clamp(self.min, self.max)
    }

    /// The same place of a torus, with each coordinate in `[min, max)`.
    #[inline]
    pub(crate) fn wrap(&self, place: Vec3) -> Vec3 {
        let axis = |value: f64, min: f64, max: f64| {
            if min <= value && value < max {
                return value;
            }
            let wrapped = min + (value - min).rem_euclid(max - min);
            // Rounding can land on the upper edge, and a flat axis gives NaN.
            if wrapped < max { wrapped } else { min }
        };
        let min = self.min;
        let max = self.max;
        let z = if max.z > min.z { axis(place.z, min.z, max.z) } else { min.z };
        Vec3::new(axis(place.x, min.x, max.x), axis(place.y, min.y, max.y), z)
    }
}

/// The shorter way round a torus on each axis, for a difference of at most one period.
#[inline]
pub(crate) fn shorter_way(difference: Vec3, period: Vec3) -> Vec3 {
    difference - Vec3::select(difference.abs().cmpgt(0.5 * period), period.copysign(difference), Vec3::ZERO)
}

/// The vector, shortened to a length if it is longer.
#[inline]
pub(crate) fn capped(vector: Vec3, longest: f64) -> Vec3 {
    if longest == f64::INFINITY || vector.length() <= longest {
        return vector;
    }
    // Scaling down first keeps a huge vector's length from overflowing.
    (vector / vector.abs().max_element()).normalize() * longest
}

/// What a space's places are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[repr(u32)]
#[non_exhaustive]
pub enum SpaceKind {
    /// Any free point. A library user's own space counts as this, unless its `kind` says otherwise.
    Continuous,
    /// Cells at whole coordinates. Any other point stands for the nearest cell.
    Grid,
    /// Nodes, whose `x` is their number. Distances are hops.
    Graph,
}

impl std::fmt::Display for SpaceKind {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.pad(match self {
            Self::Continuous => "continuous",
            Self::Grid => "grid",
            Self::Graph => "graph",
        })
    }
}

impl SpaceKind {
    /// As it reads after "the space is".
    pub(crate) fn described(self) -> &'static str {
        match self {
            Self::Continuous => "continuous",
            Self::Grid => "a grid",
            Self::Graph => "a graph",
        }
    }
}
