//! The folder of one run: its tables, checkpoints and summary.

use std::fs;
use std::path::{Path, PathBuf};

use simcore::scenario::{Run, Summary};

use super::recorder::{Marks, Recorder, TABLES};
use crate::failure::Failure;
use crate::files::{save, save_json};
use crate::manifest::{Inputs, MANIFEST, Manifest, SCENARIO, check_out_folder};
use crate::tables::Format;

const SUMMARY: &str = "summary.json";
const CHECKPOINTS: &str = "checkpoints";
const EXTENSION: &str = "checkpoint";
/// If the newest is damaged, there is one to fall back on.
const CHECKPOINTS_KEPT: usize = 2;

pub struct RunFolder {
    pub path: PathBuf,
    pub format: Format,
}

impl RunFolder {
    /// Checks that writing to the folder would lose nothing that was not meant to go.
    pub fn claim(self, scenario: &Path, force: bool) -> Result<Self, Failure> {
        check_out_folder(&self.path, scenario)?;
        let Some(file) = self.results().into_iter().next().filter(|_| !force) else { return Ok(self) };
        let (shown, file) = (self.path.display(), file.display());
        let hint = if self.checkpoints().is_empty() { "" } else { "; `dunlin resume` goes on with them" };
        Err(Failure::input(format!(
            "{shown} already holds results, such as {file}; choose another folder, or add --force{hint}"
        )))
    }

    /// The files of an earlier run, in the order in which they may be removed.
    fn results(&self) -> Vec<PathBuf> {
        let tables = TABLES
            .into_iter()
            .flat_map(|name| [Format::Csv, Format::Parquet].map(|format| format.path(&self.path, name)));
        let own = [SUMMARY, SCENARIO, MANIFEST].map(|name| self.path.join(name));
        self.checkpoints().into_iter().chain(own).chain(tables).filter(|file| file.exists()).collect()
    }

    pub fn clear(&self) -> Result<(), Failure> {
        fs::create_dir_all(&self.path).map_err(Failure::writing(&self.path))?;
        self.results().iter().try_for_each(|path| remove(path))
    }

    /// Saves what describes the run, takes back all that came after its state, and opens the tables.
    pub fn begin(&self, run: &Run, marks: Marks) -> Result<Recorder, Failure> {
        let later = self.checkpoints().into_iter().filter(|path| *path > self.checkpoint_path(run));
        later
            .chain([self.path.join(SUMMARY)])
            .filter(|path| path.exists())
            .try_for_each(|path| remove(&path))?;
        let mut manifest = Manifest::new(&Inputs::of(run), self.format, Path::new(""))?;
        manifest.attributes = run.world().attributes().map(|(name, kind)| (name.into(), kind)).collect();
        save_json(&self.path.join(MANIFEST), &manifest)?;
        save(&self.path.join(SCENARIO), run.resolved_scenario())?;
        Recorder::open(&self.path, self.format, run.world(), marks)
    }

    /// Newest first.
    pub fn checkpoints(&self) -> Vec<PathBuf> {
        let files =
            self.path.join(CHECKPOINTS).read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
        let mut checkpoints: Vec<_> =
            files.filter(|path| path.extension() == Some(EXTENSION.as_ref())).collect();
        checkpoints.sort_by(|a, b| b.cmp(a));
        checkpoints
    }

    fn checkpoint_path(&self, run: &Run) -> PathBuf {
        self.path.join(CHECKPOINTS).join(format!("{:020}.{EXTENSION}", run.progress()))
    }

    pub fn save_checkpoint(&self, run: &Run, recorder: &mut Recorder) -> Result<(), Failure> {
        let (path, note) = (self.checkpoint_path(run), serde_json::json!(recorder.marks()?).to_string());
        let checkpoint = run.checkpoint()?.with_note(note);
        fs::create_dir_all(self.path.join(CHECKPOINTS))
            .and_then(|()| checkpoint.save(&path))
            .map_err(Failure::writing(&path))?;
        self.checkpoints().iter().skip(CHECKPOINTS_KEPT).try_for_each(|path| remove(path))
    }

    pub fn save_summary(&self, summary: &Summary) -> Result<(), Failure> {
        save_json(&self.path.join(SUMMARY), summary)
    }
}

/// Whether the run in a folder came to its end or was interrupted, so that its tables are whole.
pub fn has_ended(folder: &Path) -> bool {
    folder.join(SUMMARY).is_file()
}

/// A Parquet table is a folder.
fn remove(path: &Path) -> Result<(), Failure> {
    if path.is_dir() { fs::remove_dir_all(path) } else { fs::remove_file(path) }
        .map_err(Failure::writing(path))
}
