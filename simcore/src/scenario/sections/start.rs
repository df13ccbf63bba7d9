//! The `start` of a group of agents, or of a kind of item.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use crate::diagnostics::InputError;
use crate::scenario::error::Mistake;
use crate::scenario::maps::{Findings, is_scen_file, read_scen_file, read_start_file};
use crate::scenario::places::{BadPlace, Units};
use crate::scenario::reader::Reader;
use crate::space::Space;
use crate::values::{Bounds, Point, Vec3, xy};
use crate::world::Start;

#[derive(Deserialize, JsonSchema)]
#[serde(untagged)]
pub(super) enum StartSection {
    Random(Random),
    /// All in one place, or if they have bodies, packed around it.
    At {
        at: Point,
        units: Option<Units>,
    },
    /// Uniformly over the free ground between two corners.
    Region {
        #[schemars(length(min = 4, max = 6))]
        region: Vec<f64>,
        units: Option<Units>,
    },
    /// Uniformly over the free ground in a zone.
    Zone {
        zone: String,
    },
    /// Uniformly over the ground that the scenario's widest body can reach from a place.
    ReachableFrom {
        reachable_from: Point,
        units: Option<Units>,
    },
    /// One place for each.
    Positions {
        positions: Vec<Point>,
        units: Option<Units>,
    },
    /// On a graph, one node for each, or `all`.
    Nodes {
        nodes: Nodes,
    },
    File {
        /// A CSV file with the columns `x` and `y` or `longitude` and `latitude`, and optionally `z`, `name`, `goal_x` and `goal_y`; or a MovingAI `.scen`.
        file: String,
        /// For a file with no header, the names of its leading columns.
        #[serde(default)]
        columns: Vec<String>,
        units: Option<Units>,
    },
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(super) enum Random {
    /// Uniformly over the free ground.
    Random,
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
        let key = format!("{}.start", owner.join("."));
        let mut written = WrittenPlaces { key: &key, findings: &mut reader.findings, space };
        let mut names = Vec::new();
        let mut goals = Vec::new();
        let start = match self {
            Self::Random(Random::Random) => Start::Random,
            Self::Nodes { nodes: Nodes::Listed(labels) } => Start::Nodes(labels),
            Self::Nodes { nodes: Nodes::Every(All::All) } => Start::EveryNode,
            Self::Zone { zone } => Start::Zone(zone),
            Self::At { at, units } => Start::At(written.one("start.at", at, units)?),
            Self::ReachableFrom { reachable_from, units } => {
                Start::ReachableFrom(written.one("start.reachable_from", reachable_from, units)?)
            }
            Self::Region { region, units } => {
                let [first, second] = corners_of(&region)?;
                let corners = written.locate(vec![first, second], units);
                let corners = corners.map_err(|bad| InputError::at("start.region", bad.problem))?;
                Start::Region(Bounds::new(corners[0], corners[1]))
            }
            Self::Positions { positions, units } => {
                let places = written.locate(positions.into_iter().map(|Point(place)| place).collect(), units);
                let mistake = |bad: BadPlace| {
                    InputError::new(bad.problem).under(bad.index).under_path("start.positions")
                };
                Start::Positions(places.map_err(mistake)?)
            }
            Self::File { file, columns, units } => {
                reader.document.make_absolute(resolved["start"].get_mut("file"));
                let path = reader.document.beside(&file);
                let read = match (is_scen_file(&path) && columns.is_empty(), units) {
                    (true, None) => read_scen_file(&path, space, count, &mut reader.findings),
                    (true, Some(_)) => {
                        return Err(InputError::of_key("units", "a `.scen` file counts cells")
                            .under("start")
                            .into());
                    }
                    (false, _) => read_start_file(&path, &columns, units, &key, space, &mut reader.findings),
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

/// The places that the scenario itself gives for a start.
struct WrittenPlaces<'a> {
    key: &'a str,
    findings: &'a mut Findings,
    space: &'a dyn Space,
}

impl WrittenPlaces<'_> {
    fn locate(&mut self, mut places: Vec<Vec3>, units: Option<Units>) -> Result<Vec<Vec3>, BadPlace> {
        self.findings.locate_starts(&mut places, units, self.key, self.space)?;
        Ok(places)
    }

    fn one(&mut self, path: &str, Point(place): Point, units: Option<Units>) -> Result<Vec3, InputError> {
        self.locate(vec![place], units)
            .map(|places| places[0])
            .map_err(|bad| InputError::at(path, bad.problem))
    }
}

fn corners_of(region: &[f64]) -> Result<[Vec3; 2], InputError> {
    match *region {
        [x0, y0, x1, y1] => Ok([xy(x0, y0), xy(x1, y1)]),
        [x0, y0, z0, x1, y1, z1] => Ok([Vec3::new(x0, y0, z0), Vec3::new(x1, y1, z1)]),
        _ => Err(InputError::at(
            "start.region",
            "expected two corners: four numbers, or six in three dimensions",
        )),
    }
}
