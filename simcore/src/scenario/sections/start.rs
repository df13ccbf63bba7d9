//! The `start` of a group of agents, or of a kind of item.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use crate::diagnostics::InputError;
use crate::scenario::error::Mistake;
use crate::scenario::maps::{is_scen_file, read_scen_file, read_start_file};
use crate::scenario::reader::Reader;
use crate::space::Space;
use crate::values::{Bounds, Point, Vec3, xy};
use crate::world::Start;

#[derive(Deserialize, JsonSchema)]
#[serde(untagged)]
pub(super) enum StartSection {
    Written(WrittenStart),
    File {
        /// A CSV file with the columns `x` and `y`, and optionally `z`, `name`, `goal_x` and `goal_y`; or a MovingAI `.scen`.
        file: String,
        /// For a file with no header, the names of its leading columns.
        #[serde(default)]
        columns: Vec<String>,
    },
}

#[derive(Deserialize, JsonSchema)]
#[serde(untagged)]
pub(super) enum Nodes {
    Listed(Vec<String>),
    Every(All),
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(super) enum All {
    All,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(super) enum WrittenStart {
    /// Uniformly over the free ground.
    Random,
    /// All in one place, or if they have bodies, packed around it.
    At(Point),
    /// Uniformly over the free ground between two corners.
    Region(#[schemars(length(min = 4, max = 6))] Vec<f64>),
    /// Uniformly over the free ground in a zone.
    Zone(String),
    /// Uniformly over the ground that the scenario's widest body can reach from a place.
    #[serde(rename = "reachable_from")]
    ReachableFrom(Point),
    /// One place for each.
    Positions(Vec<Point>),
    /// On a graph, one node for each, or `all`.
    Nodes(Nodes),
}

impl WrittenStart {
    fn into_start(self) -> Result<Start, InputError> {
        Ok(match self {
            Self::Random => Start::Random,
            Self::Nodes(Nodes::Listed(labels)) => Start::Nodes(labels),
            Self::Nodes(Nodes::Every(All::All)) => Start::EveryNode,
            Self::Zone(name) => Start::Zone(name),
            Self::ReachableFrom(Point(place)) => Start::ReachableFrom(place),
            Self::At(Point(place)) => Start::At(place),
            Self::Positions(places) => {
                Start::Positions(places.into_iter().map(|Point(place)| place).collect())
            }
            Self::Region(corners) => Start::Region(match corners[..] {
                [x0, y0, x1, y1] => Bounds::new(xy(x0, y0), xy(x1, y1)),
                [x0, y0, z0, x1, y1, z1] => Bounds::new(Vec3::new(x0, y0, z0), Vec3::new(x1, y1, z1)),
                _ => {
                    return Err(InputError::at(
                        "start.region",
                        "expected two corners: four numbers, or six in three dimensions",
                    ));
                }
            }),
        })
    }
}

/// A start, with all that its file says.
pub(super) struct Starts {
    pub start: Start,
    pub count: usize,
    /// Each is empty, or has one for each.
    pub names: Vec<String>,
    pub goals: Vec<Option<Vec3>>,
}

impl StartSection {
    /// `owner` is the section's two keys, such as `agents` and `drone`. It fills the count into `resolved`.
    pub(super) fn read(
        self,
        count: Option<usize>,
        owner: [&str; 2],
        reader: &mut Reader,
        space: &dyn Space,
        resolved: &mut Value,
    ) -> Result<Starts, Mistake> {
        let mut names = Vec::new();
        let mut goals = Vec::new();
        let start = match self {
            Self::Written(start) => start.into_start()?,
            Self::File { file, columns } => {
                reader.document.make_absolute(resolved["start"].get_mut("file"));
                let path = reader.document.beside(&file);
                let read = if is_scen_file(&path) && columns.is_empty() {
                    read_scen_file(&path, space, count, &mut reader.findings)
                } else {
                    read_start_file(&path, &columns, space, &mut reader.findings)
                };
                let mut file = read.map_err(|error| Mistake::in_file("start.file", error))?;
                names = std::mem::take(&mut file.names);
                goals = std::mem::take(&mut file.goals);
                let start = Start::Positions(std::mem::take(&mut file.places));
                reader.start_files.insert(owner.map(String::from), file);
                start
            }
        };
        let count = count
            .or(start.count(space)?)
            .ok_or_else(|| InputError::missing("count", "expected a whole number"))?;
        resolved["count"] = count.into();
        Ok(Starts { start, count, names, goals })
    }
}
