//! The `space` section.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::choice::Choice;
use super::error::Mistake;
use crate::document::Document;
use crate::geometry::{Point, Vec3, xy};
use crate::input::{self, InputError};
use crate::maps::read_ros_map;
use crate::space::{Continuous, Obstacle, Space, SpaceError};

/// Makes the space, and leaves `value` with every default filled in and every path absolute.
pub(super) fn read(
    value: &mut Value,
    document: &Document,
    warnings: &mut Vec<String>,
) -> Result<Box<dyn Space>, Mistake> {
    let Choice { name, mut params } = Choice::read(value, None)?;
    if let Some(Value::String(path)) = params.get_mut("map") {
        *path = document.beside(path).display().to_string();
    }
    let space: Box<dyn Space> = match name.as_str() {
        "continuous" => Box::new(input::read::<ContinuousSection>(&mut params)?.into_space(warnings)?),
        _ => {
            let unknown = InputError::new(input::unknown("space", &name, ["continuous"].into_iter()));
            return Err(Choice::at_name(unknown, value).into());
        }
    };
    *value = Choice::written(&name, &params);
    Ok(space)
}

crate::params! {
    /// Continuous space, of a given size or from a map.
    struct ContinuousSection {
        /// The length of each side: two numbers, or three.
        size: Option<Point> = None,
        /// The lowest corner. The default is zero.
        origin: Option<Point> = None,
        /// A ROS map's YAML file, which brings the size and its own walls.
        map: Option<String> = None,
        /// What a map's unknown cells are.
        unknown: Unknown = Unknown::Wall,
        /// Whether each side joins the opposite one.
        wrap: bool = false,
        /// Shapes that agents cannot enter.
        obstacles: Vec<ObstacleSection> = Vec::new(),
    }
}

#[derive(PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Unknown {
    Wall,
    Free,
}

/// One of `rect`, `polygon` and `circle`.
#[derive(Serialize, Deserialize, JsonSchema)]
struct ObstacleSection {
    /// Two opposite corners: x0, y0, x1, y1.
    rect: Option<[f64; 4]>,
    /// The corners, in order.
    #[schemars(length(min = 3))]
    polygon: Option<Vec<[f64; 2]>>,
    circle: Option<Circle>,
    /// In three dimensions, how far it rises from the floor. The default is to the ceiling.
    #[schemars(extend("exclusiveMinimum" = 0))]
    height: Option<f64>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
struct Circle {
    centre: [f64; 2],
    #[schemars(extend("exclusiveMinimum" = 0))]
    radius: f64,
}

impl ObstacleSection {
    fn into_obstacle(self, is_flat: bool) -> Result<Obstacle, InputError> {
        let obstacle = match (self.rect, self.polygon, self.circle) {
            (Some([x0, y0, x1, y1]), None, None) => Obstacle::rect(xy(x0, y0), xy(x1, y1)),
            (None, Some(corners), None) => Obstacle::polygon(corners.into_iter().map(|[x, y]| xy(x, y))),
            (None, None, Some(Circle { centre: [x, y], radius })) => Obstacle::circle(xy(x, y), radius),
            _ => return Err(InputError::new("expected exactly one of `rect`, `polygon` and `circle`")),
        };
        match self.height {
            Some(_) if is_flat => Err(InputError::of_key(
                "height",
                "a flat space has no heights; give its `size` three numbers",
            )),
            height => Ok(height.into_iter().fold(obstacle, Obstacle::height)),
        }
    }
}

impl ContinuousSection {
    fn into_space(self, warnings: &mut Vec<String>) -> Result<Continuous, Mistake> {
        let open = match (self.size, &self.map) {
            (Some(Point(size)), None) => {
                Continuous::with_origin(self.origin.map_or(Vec3::ZERO, |origin| origin.0), size).map_err(
                    |error| {
                        InputError::at(
                            "size",
                            format!("{error}, and `origin` may have no more numbers; found {}", Point(size)),
                        )
                    },
                )?
            }
            (None, Some(path)) if self.origin.is_none() => {
                let map = read_ros_map(path.as_ref(), self.unknown == Unknown::Free, warnings);
                Continuous::from_map(map.map_err(|error| Mistake::in_file("map", error))?)
                    .map_err(|error| InputError::at("map", error))?
            }
            (None, None) => return Err(InputError::new("expected a `size` or a `map`").into()),
            (size, Some(_)) => {
                let key = if size.is_some() { "size" } else { "origin" };
                return Err(InputError::of_key(key, format!("a map brings its own {key}")).into());
            }
        };
        let is_flat = open.bounds().dimensions() == 2;
        let read = |(index, section): (usize, ObstacleSection)| {
            section.into_obstacle(is_flat).map_err(|error| error.under(index))
        };
        let obstacles: Result<Vec<_>, _> = self.obstacles.into_iter().enumerate().map(read).collect();
        let walled = obstacles.and_then(|obstacles| {
            open.with_obstacles(obstacles).map_err(|error| match error {
                SpaceError::Obstacle { index, .. } => InputError::new(error).under(index),
                _ => InputError::new(error),
            })
        });
        let space = walled.map_err(|error| error.under("obstacles"))?;
        Ok(if self.wrap { space.wrapped() } else { space })
    }
}
