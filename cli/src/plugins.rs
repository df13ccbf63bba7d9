//! The plugins that the binary carries, and those that the command line and environment add.

use std::collections::BTreeSet;
use std::env::consts::DLL_EXTENSION;
use std::path::{Path, PathBuf};

use simcore::{Component, LoadError, Origin, PluginTable, Registry};

use crate::failure::Failure;

pub const SEARCH_PATH: &str = "DUNLIN_PLUGIN_PATH";

static BUNDLED: [&PluginTable; 4] =
    [&dunlin_classic::PLUGIN, &dunlin_motion::PLUGIN, &dunlin_protocols::PLUGIN, &dunlin_search::PLUGIN];

pub fn registry(named: &[PathBuf]) -> Result<Registry, Failure> {
    let mut registry = Registry::new();
    BUNDLED.into_iter().try_for_each(|plugin| registry.bundle(plugin)).map_err(Failure::input)?;
    let searched = std::env::var_os(SEARCH_PATH).unwrap_or_default();
    for entry in std::env::split_paths(&searched).filter(|entry| !entry.as_os_str().is_empty()) {
        load_entry(&mut registry, &entry)
            .map_err(|error| Failure::input(format!("{SEARCH_PATH}: {error}")))?;
    }
    named.iter().try_for_each(|path| registry.load(path)).map_err(Failure::input)?;
    Ok(registry)
}

/// An entry is a library, a crate folder, or a folder of libraries that need not all be plugins.
fn load_entry(registry: &mut Registry, entry: &Path) -> Result<(), LoadError> {
    let Some(folder) = entry.read_dir().ok().filter(|_| !entry.join("Cargo.toml").exists()) else {
        return registry.load(entry);
    };
    let files = folder.flatten().map(|file| file.path());
    let mut libraries: Vec<PathBuf> =
        files.filter(|file| file.extension() == Some(DLL_EXTENSION.as_ref())).collect();
    libraries.sort();
    libraries.iter().try_for_each(|library| match registry.load(library) {
        Err(LoadError::NotAPlugin { .. }) => Ok(()),
        outcome => outcome,
    })
}

pub fn library_of(component: &Component) -> Option<PathBuf> {
    if let Origin::Library(path) = component.origin() { Some(path.clone()) } else { None }
}

/// Those that have been loaded, for a worker to load too.
pub fn libraries(registry: &Registry) -> Vec<PathBuf> {
    registry.components().filter_map(library_of).collect::<BTreeSet<_>>().into_iter().collect()
}
