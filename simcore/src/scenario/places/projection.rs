//! Between longitude and latitude, and the metres of a map.

use serde::{Serialize, Serializer};

use crate::values::{Bounds, Vec3, xy};

/// The WGS 84 ellipsoid.
pub(super) const EQUATORIAL_RADIUS: f64 = 6_378_137.0;
const FLATTENING: f64 = 1.0 / 298.257_223_563;

/// How a map in degrees became metres east and north of its south-west corner: an equirectangular
/// projection, at the scale of the map's middle latitude.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Projection {
    /// The longitude and latitude of that corner.
    origin: [f64; 2],
    /// The metres in a radian of longitude, and in one of latitude.
    #[serde(rename = "metres_per_degree", serialize_with = "per_degree")]
    radii: [f64; 2],
    /// The map's width and height in degrees.
    #[serde(skip)]
    span: [f64; 2],
}

fn per_degree<S: Serializer>(radii: &[f64; 2], serializer: S) -> Result<S::Ok, S::Error> {
    radii.map(f64::to_radians).serialize(serializer)
}

impl Projection {
    /// Across the antimeridian, the box's longitudes run on beyond 180.
    pub(crate) fn of_box(degrees: Bounds) -> Self {
        let (sin, cos) = libm::sincos(degrees.min().y.midpoint(degrees.max().y).to_radians());
        let eccentricity_squared = FLATTENING * (2.0 - FLATTENING);
        let curvature = 1.0 - eccentricity_squared * sin * sin;
        let across = EQUATORIAL_RADIUS / curvature.sqrt();
        Self {
            origin: degrees.min().truncate().into(),
            radii: [across * cos, across * (1.0 - eccentricity_squared) / curvature],
            span: degrees.size().truncate().into(),
        }
    }

    /// The place of a longitude and a latitude.
    pub fn to_metres(&self, [longitude, latitude]: [f64; 2]) -> Vec3 {
        let east = longitude - self.origin[0];
        let laps = ((east - 0.5 * self.span[0]) / 360.0).round();
        let north = latitude - self.origin[1];
        xy((east - 360.0 * laps).to_radians() * self.radii[0], north.to_radians() * self.radii[1])
    }

    /// The longitude, from −180 to 180, and the latitude of a place.
    pub fn to_degrees(&self, place: Vec3) -> [f64; 2] {
        let [longitude, latitude] =
            [0, 1].map(|axis| self.origin[axis] + (place[axis] / self.radii[axis]).to_degrees());
        [longitude - 360.0 * (longitude / 360.0).round(), latitude]
    }

    /// How many metres outside the map a longitude and a latitude lie.
    pub(crate) fn distance_outside(&self, degrees: [f64; 2]) -> f64 {
        let [width, height] = [0, 1].map(|axis| self.span[axis].to_radians() * self.radii[axis]);
        let place = self.to_metres(degrees);
        place.distance(Bounds::new(Vec3::ZERO, xy(width, height)).clamp(place))
    }

    /// The share by which distances east are off at worst.
    pub(crate) fn distortion(&self) -> f64 {
        let scale = |share: f64| libm::cos((self.origin[1] + share * self.span[1]).to_radians());
        let off = |edge| (scale(edge) / scale(0.5) - 1.0).abs();
        off(0.0).max(off(1.0))
    }
}
