//! The folder that `--out` names.

use std::fs;
use std::path::{Path, PathBuf};

use simcore::scenario::{Run, Summary};

use crate::arguments::Format;
use crate::failure::Failure;
use crate::tables::{self, Tables};

const SUMMARY: &str = "summary.json";
const SCENARIO: &str = "scenario.yaml";

pub struct ResultsFolder(PathBuf);

impl ResultsFolder {
    /// Checks that writing to the folder would lose nothing that was not meant to go.
    pub fn claim(path: &Path, scenario: &Path, force: bool) -> Result<Self, Failure> {
        let shown = path.display();
        if path.exists() && !path.is_dir() {
            return Err(Failure::input(format!("--out {shown} is a file; expected a folder")));
        }
        if path
            .join(SCENARIO)
            .canonicalize()
            .is_ok_and(|target| scenario.canonicalize().is_ok_and(|source| source == target))
        {
            return Err(Failure::input(format!(
                "--out {shown} would overwrite the scenario itself; choose another folder"
            )));
        }
        let folder = Self(path.into());
        if let Some(file) = folder.results().next().filter(|_| !force) {
            let file = file.display();
            return Err(Failure::input(format!(
                "{shown} already holds results, such as {file}; choose another folder, or add --force"
            )));
        }
        Ok(folder)
    }

    /// The files of an earlier run.
    fn results(&self) -> impl Iterator<Item = PathBuf> {
        [SUMMARY, SCENARIO]
            .into_iter()
            .chain(tables::FILES)
            .map(|name| self.0.join(name))
            .filter(|file| file.exists())
    }

    /// Clears earlier results away, saves the resolved scenario and opens the tables.
    pub fn begin(&self, run: &Run, format: Format) -> Result<Tables, Failure> {
        fs::create_dir_all(&self.0).map_err(Failure::writing(&self.0))?;
        self.results().try_for_each(|file| fs::remove_file(&file).map_err(Failure::writing(&file)))?;
        self.write(SCENARIO, &run.resolved_scenario())?;
        Tables::create(&self.0, format, run.world())
    }

    pub fn write_summary(&self, summary: &Summary) -> Result<(), Failure> {
        self.write(
            SUMMARY,
            &(serde_json::to_string_pretty(summary).map_err(Failure::writing(&self.0))? + "\n"),
        )
    }

    fn write(&self, name: &str, text: &str) -> Result<(), Failure> {
        let path = self.0.join(name);
        fs::write(&path, text).map_err(Failure::writing(&path))
    }
}
