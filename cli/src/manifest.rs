//! What a folder's results were made with.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use simcore::AttributeKind;
use simcore::scenario::Run;

use crate::failure::Failure;
use crate::files::hash_of;
use crate::plugins::library_of;
use crate::tables::Format;

pub const MANIFEST: &str = "manifest.json";
pub const SCENARIO: &str = "scenario.yaml";
pub const SWEEP_PLAN: &str = "sweep.json";
/// The version of the folder's layout that this build writes. It reads all up to this one.
pub const VERSION: u64 = 1;

#[derive(Serialize, Deserialize)]
pub struct Manifest {
    version: u64,
    dunlin: String,
    pub format: Format,
    /// The SHA-256 of each map or other file that was read.
    pub files: BTreeMap<String, String>,
    /// For each component in use, the SHA-256 of its library, or of the binary that carries it.
    pub plugins: BTreeMap<String, String>,
    /// What each attribute of a run's agents holds, which a CSV file does not say.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub attributes: Vec<(String, AttributeKind)>,
}

/// The files that a run's results depend on.
#[derive(Default, Serialize, Deserialize)]
pub struct Inputs {
    files: Vec<PathBuf>,
    /// No path stands for this binary.
    components: BTreeMap<String, Option<PathBuf>>,
}

impl Inputs {
    pub fn of(run: &Run) -> Self {
        let components =
            run.world().components().map(|component| (component.name().into(), library_of(component)));
        Self { files: run.files().into(), components: components.collect() }
    }

    pub fn is_loaded(&self, component: &str) -> bool {
        self.components.get(component).is_some_and(Option::is_some)
    }

    pub fn merge(&mut self, other: Self) {
        self.files.extend(other.files);
        self.files.sort();
        self.files.dedup();
        self.components.extend(other.components);
    }
}

impl Manifest {
    pub fn of_run(folder: &Path) -> Result<Self, Failure> {
        if !folder.join(MANIFEST).is_file()
            || !folder.join(SCENARIO).is_file()
            || folder.join(SWEEP_PLAN).exists()
        {
            return Err(Failure::input(format!(
                "{} is not the folder of a run; `dunlin run --out` makes one",
                folder.display()
            )));
        }
        read_json(&folder.join(MANIFEST))
    }

    /// Files under `home` are named from there, so that the folder may move.
    pub fn new(inputs: &Inputs, format: Format, home: &Path) -> Result<Self, Failure> {
        let (binary, mut known) = (std::env::current_exe()?, BTreeMap::new());
        let mut hashed = |name: String, path: &Path| {
            let hash = known.get(path).cloned().map_or_else(|| hash_of(path), Ok)?;
            known.insert(path.to_owned(), hash.clone());
            Ok::<_, Failure>((name, hash))
        };
        let files = inputs
            .files
            .iter()
            .map(|path| hashed(path.strip_prefix(home).unwrap_or(path).display().to_string(), path));
        let files = files.collect::<Result<_, _>>()?;
        let plugins = inputs
            .components
            .iter()
            .map(|(name, path)| hashed(name.clone(), path.as_ref().unwrap_or(&binary)));
        Ok(Self {
            version: VERSION,
            dunlin: env!("CARGO_PKG_VERSION").into(),
            format,
            files,
            plugins: plugins.collect::<Result<_, _>>()?,
            attributes: Vec::new(),
        })
    }
}

/// The first name that has another hash now than it had.
pub fn first_changed<'m>(
    then: &BTreeMap<String, String>,
    now: &'m BTreeMap<String, String>,
) -> Option<&'m String> {
    now.iter()
        .find(|&(name, hash)| then.get(name).is_some_and(|earlier| earlier != hash))
        .map(|(name, _)| name)
}

/// Reads one of the folder's own versioned files.
pub fn read_json<T: DeserializeOwned>(path: &Path) -> Result<T, Failure> {
    let unusable = |why: String| Failure::input(format!("cannot use {}: {why}", path.display()));
    let bytes = fs::read(path).map_err(|error| unusable(error.to_string()))?;
    let value: serde_json::Value =
        serde_json::from_slice(&bytes).map_err(|error| unusable(error.to_string()))?;
    match value["version"].as_u64() {
        Some(version) if version > VERSION => {
            Err(unusable(format!("it has format {version}, and this Dunlin reads up to {VERSION}")))
        }
        _ => serde_json::from_value(value).map_err(|error| unusable(error.to_string())),
    }
}

/// Refuses an `--out` that is no folder, or whose saved scenario would be the user's own file.
pub fn check_out_folder(path: &Path, scenario: &Path) -> Result<(), Failure> {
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
    Ok(())
}
