//! Reads the files that describe a space, and those that say where agents start in it.

mod delimited;
mod edge_list;
mod geojson;
mod moving_ai;
mod numbers;
mod ros;
mod scen;
mod start_file;

use std::path::{Path, PathBuf};

pub(crate) use edge_list::{Columns, EdgeListSettings, Separator, read_edge_list};
pub(crate) use geojson::{Filter, Network, Polygons, is_geojson, read_geojson_map, read_network};
pub(crate) use moving_ai::read_moving_ai_map;
pub(crate) use ros::read_ros_map;
pub(crate) use scen::{is_scen_file, read_scen_file};
pub(crate) use start_file::{StartFile, read_start_file};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::document::{Excerpt, FileError, read_text};
use super::places::Projection;
use crate::files::{SetMember, is_yaml};

const MOST_CELLS: u64 = 400_000_000;
const MOST_BYTES: u64 = 1 << 30;

/// What reading a scenario's files has turned up, beyond their contents.
#[derive(Debug, Default)]
pub(crate) struct Findings {
    pub warnings: Vec<String>,
    /// Every file that was read.
    pub files: Vec<PathBuf>,
    /// Of what they held, wherever they lie.
    pub fingerprint: u64,
    /// That of a space whose file is in degrees.
    pub projection: Option<Projection>,
}

impl Findings {
    fn add_contents(&mut self, contents: &[u8]) {
        self.fingerprint = xxh3_64_with_seed(contents, self.fingerprint);
    }
}

/// The file that a scenario names at a key such as `space.map`, and then any that it names in turn.
pub fn file_set(key: &str, path: &Path) -> Result<Vec<SetMember>, FileError> {
    if key == "space.map" && is_yaml(path) { ros::file_set(path) } else { Ok(vec![SetMember::plain(path)]) }
}

/// A text file in which a mistake can be pointed out.
struct Source {
    origin: String,
    text: String,
}

impl Source {
    fn read(path: &Path, findings: &mut Findings) -> Result<Self, FileError> {
        findings.files.push(path.into());
        let text = read_text(path, MOST_BYTES).map_err(FileError::new)?;
        findings.add_contents(text.as_bytes());
        Ok(Self { origin: path.display().to_string(), text })
    }

    /// Each line that is not blank, trimmed, with the offset of its first byte.
    fn lines(&self) -> impl Iterator<Item = (usize, &str)> + Clone {
        let lines = self.text.split(['\n', '\r']).map(str::trim).filter(|line| !line.is_empty());
        lines.map(|line| (self.offset_of(line), line))
    }

    /// Where a slice of the text begins.
    fn offset_of(&self, part: &str) -> usize {
        part.as_ptr().addr() - self.text.as_ptr().addr()
    }

    fn mistake_at(&self, offset: usize, problem: impl ToString) -> FileError {
        FileError::new(problem).showing(Excerpt::of(&self.origin, &self.text, offset))
    }

    /// A mistake that lies in no one line.
    fn mistake(&self, problem: impl std::fmt::Display) -> FileError {
        FileError::new(format!("{}: {problem}", self.origin))
    }

    fn warning(&self, doubt: impl std::fmt::Display) -> String {
        self.mistake(doubt).to_string()
    }

    fn warning_at(&self, offset: usize, doubt: impl ToString) -> String {
        self.mistake_at(offset, doubt).to_string()
    }
}

/// Refuses a size that a header claims, before anything is allocated for it.
fn check_cell_count(columns: u64, rows: u64) -> Result<(), String> {
    match columns.saturating_mul(rows) {
        0 => Err("it has no cells".into()),
        1..=MOST_CELLS => Ok(()),
        _ => Err(format!("its {columns} x {rows} cells are more than the limit of 400 million")),
    }
}
