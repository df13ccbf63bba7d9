//! The plugins that the binary carries, and those that the command line and environment add.

use std::collections::BTreeSet;
use std::env::consts::DLL_EXTENSION;
use std::path::{Path, PathBuf};

use serde_json::{Map, Value, json};
use simcore::{Component, LoadError, Origin, PluginTable, Registry};

use crate::failure::Failure;

pub const SEARCH_PATH: &str = "DUNLIN_PLUGIN_PATH";

static BUNDLED: [&PluginTable; 5] = [
    &dunlin_classic::PLUGIN,
    &dunlin_motion::PLUGIN,
    &dunlin_protocols::PLUGIN,
    &dunlin_search::PLUGIN,
    &dunlin_tasks::PLUGIN,
];

pub fn registry(named: &[PathBuf]) -> Result<Registry, Failure> {
    let mut registry = Registry::new();
    for plugin in BUNDLED {
        registry.bundle(plugin).map_err(Failure::input)?;
    }
    let searched = std::env::var_os(SEARCH_PATH).unwrap_or_default();
    for entry in std::env::split_paths(&searched).filter(|entry| !entry.as_os_str().is_empty()) {
        load_entry(&mut registry, &entry)
            .map_err(|error| Failure::input(format!("{SEARCH_PATH}: {error}")))?;
    }
    load_all(&mut registry, named)?;
    Ok(registry)
}

pub fn load_all(registry: &mut Registry, paths: &[PathBuf]) -> Result<(), Failure> {
    for path in paths {
        registry.load(path).map_err(Failure::input)?;
    }
    Ok(())
}

/// An entry is a library, a crate folder, or a folder of libraries that need not all be plugins.
fn load_entry(registry: &mut Registry, entry: &Path) -> Result<(), LoadError> {
    let folder = match entry.read_dir() {
        Ok(folder) if !entry.join("Cargo.toml").exists() => folder,
        _ => return registry.load(entry),
    };
    let files = folder.flatten().map(|file| file.path());
    let mut libraries: Vec<PathBuf> =
        files.filter(|file| file.extension() == Some(DLL_EXTENSION.as_ref())).collect();
    libraries.sort();
    for library in &libraries {
        match registry.load(library) {
            Ok(()) | Err(LoadError::NotAPlugin { .. }) => {}
            Err(error) => return Err(error),
        }
    }
    Ok(())
}

pub fn library_of(component: &Component) -> Option<PathBuf> {
    if let Origin::Library(path) = component.origin() { Some(path.clone()) } else { None }
}

/// Those that have been loaded, for a worker to load too.
pub fn libraries(registry: &Registry) -> Vec<PathBuf> {
    let distinct: BTreeSet<PathBuf> = registry.components().filter_map(library_of).collect();
    distinct.into_iter().collect()
}

/// A component as `dunlin list --json` and the viewer show it.
pub fn describe(component: &Component) -> Value {
    let attributes: Map<String, Value> =
        component.attributes().map(|(name, kind)| (name.into(), json!(kind))).collect();
    json!({
        "name": component.name(),
        "kind": component.kind().to_string(),
        "origin": component.origin().to_string(),
        "doc": component.doc(),
        "attributes": attributes,
        "fields": component.fields().collect::<Vec<_>>(),
        "spaces": component.spaces(),
        "parameters": component.schema(),
    })
}
