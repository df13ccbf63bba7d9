//! What coordinates count.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::projection::EQUATORIAL_RADIUS;

/// The US survey foot is longer by two parts in a million.
const FOOT: f64 = 0.3048;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Units {
    Degrees,
    Metres,
    Feet,
    WebMercator,
}

impl Units {
    /// As a scenario spells it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Degrees => "degrees",
            Self::Metres => "metres",
            Self::Feet => "feet",
            Self::WebMercator => "web_mercator",
        }
    }

    /// Whether they stand for a longitude and a latitude.
    pub fn are_geographic(self) -> bool {
        matches!(self, Self::Degrees | Self::WebMercator)
    }

    /// The coordinates in degrees if they are geographic, and else in metres.
    pub fn standardise(self, [x, y]: [f64; 2]) -> [f64; 2] {
        match self {
            Self::Degrees | Self::Metres => [x, y],
            Self::Feet => [x * FOOT, y * FOOT],
            Self::WebMercator => {
                [x / EQUATORIAL_RADIUS, libm::atan(libm::sinh(y / EQUATORIAL_RADIUS))].map(f64::to_degrees)
            }
        }
    }
}

/// Some data counts longitudes from 0 to 360.
pub(crate) fn could_be_degrees([x, y]: [f64; 2]) -> bool {
    x.abs() <= 360.0 && y.abs() <= 90.0
}
