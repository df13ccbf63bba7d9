//! The outcome of each run, as a line that a worker appends to a file of its own.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;

use serde::{Deserialize, Serialize};

use super::{RunResult, Trial, key_of};
use crate::commands::experiment::plan::Plan;
use crate::failure::Failure;
use crate::results::JOURNALS;

#[derive(Serialize, Deserialize)]
pub struct Entry {
    /// The key of its setting.
    pub combination: String,
    pub seed: u64,
    /// What the plan had it watched for, if anything.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub watched: Option<String>,
    pub outcome: RunResult,
}

/// Its file is made with the first entry, and named after that time.
pub struct Journal {
    folder: PathBuf,
    watched: Option<String>,
    file: Option<File>,
}

impl Journal {
    pub fn new(folder: &Path, plan: &Plan) -> Self {
        Self { folder: folder.join(JOURNALS), watched: plan.watched(), file: None }
    }

    pub fn append(&mut self, trial: &Trial, outcome: RunResult) -> Result<(), Failure> {
        let entry = Entry {
            combination: key_of(&trial.changes),
            seed: trial.seed,
            watched: self.watched.clone(),
            outcome,
        };
        self.write(&entry).map_err(Failure::writing(&self.folder))
    }

    fn write(&mut self, entry: &Entry) -> io::Result<()> {
        let file = match &mut self.file {
            Some(file) => file,
            None => self.file.insert(create_in(&self.folder)?),
        };
        let line = serde_json::to_string(entry)? + "\n";
        file.write_all(line.as_bytes())
    }
}

fn create_in(folder: &Path) -> io::Result<File> {
    fs::create_dir_all(folder)?;
    let now = UNIX_EPOCH.elapsed().unwrap_or_default().as_millis();
    let named = tempfile::Builder::new()
        .prefix(&format!("{now}-"))
        .suffix(".jsonl")
        .rand_bytes(12)
        .make_in(folder, |path| File::create_new(path))?;
    let (file, _) = named.keep()?;
    Ok(file)
}

/// The journals of an experiment's folder, oldest first.
pub fn journals_in(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    for entry in folder.join(JOURNALS).read_dir().into_iter().flatten() {
        let path = entry?.path();
        if path.extension() == Some("jsonl".as_ref()) {
            paths.push(path);
        }
    }
    paths.sort_by_cached_key(|path| (begun(path), path.clone()));
    Ok(paths)
}

/// When a journal was begun, in milliseconds. One of format 1 does not say, and counts as the oldest.
fn begun(journal: &Path) -> Option<u64> {
    let name = journal.file_name()?.to_str()?;
    let (millis, _) = name.split_once('-')?;
    millis.parse().ok()
}
