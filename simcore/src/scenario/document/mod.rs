//! Reads a YAML file into a tree, and traces a mistake in the tree back to its line.

mod error;
mod yaml;

use std::collections::BTreeMap;
use std::io::Read;
use std::path::{Path, PathBuf};

pub use error::{Excerpt, FileError};
use serde_json::{Map, Value};
pub(crate) use yaml::print;

use crate::diagnostics::{InputError, quoted};
use crate::files::is_yaml;

const MOST_BYTES: u64 = 16 << 20;

/// The text of a file of at most `most_bytes`, with or without a byte-order mark.
pub(crate) fn read_text(path: &Path, most_bytes: u64) -> Result<String, String> {
    let mut bytes = Vec::new();
    let stated = path.metadata().map_or(0, |metadata| metadata.len());
    let allowance = if stated > most_bytes { 0 } else { most_bytes + 1 };
    let read = std::fs::File::open(path).and_then(|file| file.take(allowance).read_to_end(&mut bytes));
    read.map_err(|error| format!("cannot read {}: {error}", path.display()))?;
    if stated.max(bytes.len() as u64) > most_bytes {
        return Err(format!("{} is larger than the limit of {} MB", path.display(), most_bytes >> 20));
    }
    match encoding_rs::UTF_8.decode(&bytes) {
        (text, _, false) => Ok(text.into_owned()),
        _ => Err(format!("{} is not UTF-8 text; save it as UTF-8", path.display())),
    }
}

/// A path as written in a file, made absolute.
pub(crate) fn beside(file: &Path, written: &str) -> PathBuf {
    let folder = file.parent().unwrap_or(Path::new(""));
    // Files written on Windows separate folders with a backslash.
    real_path(&folder.join(written.replace('\\', "/")))
}

/// Links are followed, but for that of a YAML file itself, since the paths in it start from where the link lies.
fn real_path(path: &Path) -> PathBuf {
    let real = match (path.parent(), path.file_name()) {
        (Some(folder), Some(name)) if is_yaml(path) => {
            Path::new(".").join(folder).canonicalize().map(|folder| folder.join(name))
        }
        _ => path.canonicalize(),
    };
    real.or_else(|_| std::path::absolute(path)).unwrap_or_else(|_| path.into())
}

/// A YAML file as a tree, with the changes that were made to it afterwards.
#[derive(Clone, Debug)]
pub(crate) struct Document {
    path: PathBuf,
    /// `None` if the values were read from no text.
    text: Option<String>,
    /// Each change's path, and how it was written.
    changes: Vec<(Vec<String>, String)>,
    /// The path of each value that came from elsewhere in the file, and where it came from.
    homes: Vec<(Vec<String>, Vec<String>)>,
    /// Paths as written, each with the file to read in its place.
    pub copies: BTreeMap<String, PathBuf>,
    pub tree: Value,
}

impl Document {
    pub fn open(path: &Path) -> Result<Self, FileError> {
        Self::parse(read_text(path, MOST_BYTES).map_err(FileError::new)?, path)
    }

    pub fn parse(text: String, path: &Path) -> Result<Self, FileError> {
        let tree = yaml::parse(&text).map_err(|(problem, offset)| {
            FileError::new(problem).showing(Excerpt::of(&path.display().to_string(), &text, offset))
        })?;
        Ok(Self::of(Some(text), tree, path))
    }

    pub fn of(text: Option<String>, tree: Value, path: &Path) -> Self {
        Self {
            path: path.into(),
            text,
            changes: Vec::new(),
            homes: Vec::new(),
            copies: BTreeMap::new(),
            tree,
        }
    }

    /// A path as written in this file, made absolute.
    pub fn beside(&self, written: &str) -> PathBuf {
        self.copies.get(written).map_or_else(|| beside(&self.path, written), |copy| real_path(copy))
    }

    /// Does the same to a value of the tree, if it is text.
    pub fn make_absolute(&self, value: Option<&mut Value>) {
        if let Some(Value::String(path)) = value {
            *path = self.beside(path).display().to_string();
        }
    }

    /// A top-level value exactly as the file spells it, such as `1.10`.
    pub fn spelling(&self, key: &str) -> Option<String> {
        let is_changed = self.changes.iter().any(|(path, _)| path[0] == key);
        yaml::spelling(self.text.as_ref()?, key).filter(|_| !is_changed)
    }

    /// Replaces or adds the value at a dotted path, as if it had been written in the file.
    pub fn set(&mut self, path: &str, written: &str) -> Result<(), FileError> {
        let change = format!("{path}={written}");
        let refused =
            |problem: String, offset| FileError::new(problem).showing(Excerpt::of("--set", &change, offset));
        let keys = keys_of(path).map_err(|problem| refused(problem.into(), 0))?;
        let value =
            yaml::parse(written).map_err(|(problem, offset)| refused(problem, path.len() + 1 + offset))?;
        self.place(&keys, value).map_err(|problem| refused(problem, 0))?;
        self.changes.push((keys, change));
        Ok(())
    }

    /// Like `set`, for a value that the file holds at `home`, which is where a mistake in it is shown.
    pub fn set_from(&mut self, path: &str, value: &Value, home: Vec<String>) -> Result<(), FileError> {
        let keys = keys_of(path).map_err(InputError::new);
        let placed =
            keys.and_then(|keys| self.place(&keys, value.clone()).map(|()| keys).map_err(InputError::new));
        let keys = placed.map_err(|error| self.explain(InputError { path: home.clone(), ..error }))?;
        self.homes.push((keys, home));
        Ok(())
    }

    fn place(&mut self, keys: &[String], value: Value) -> Result<(), String> {
        let mut tree = self.tree.clone();
        *keys.iter().try_fold(&mut tree, |node, key| child(node, key))? = value;
        self.tree = tree;
        Ok(())
    }

    /// Adds the line at which the mistake was made.
    pub fn explain(&self, mut error: InputError) -> FileError {
        error.path = self.as_written(error.path);
        let complaint = FileError::new(&error);
        // A path that goes astray is wrong in a key above its value.
        let is_astray = |path: &[String]| {
            path.starts_with(&error.path)
                && (error.blames_key || path.len() > error.path.len())
                && !self.has_written_key(&error.path)
        };
        if let Some((path, home)) =
            self.homes.iter().rev().find(|(path, _)| error.path.starts_with(path) || is_astray(path))
        {
            error.path = if is_astray(path) && error.blames_key {
                home[..home.len().saturating_sub(1)].into()
            } else {
                [home, error.path.get(path.len()..).unwrap_or_default()].concat()
            };
        }
        let changed = self.changes.iter().rev().find(|(path, _)| error.path.starts_with(path));
        let excerpt = match changed {
            Some((path, change)) => {
                let (keys, written) = change.split_once('=').unwrap_or_default();
                let inner = &error.path[path.len()..];
                let is_own_key = inner.is_empty() && error.blames_key;
                let offset = if is_own_key {
                    0
                } else {
                    keys.len() + 1 + yaml::locate(written, inner, error.blames_key).unwrap_or(0)
                };
                Excerpt::of("--set", change, offset)
            }
            None if let Some(excerpt) = self.excerpt_of(&error) => excerpt,
            None => return complaint,
        };
        complaint.showing(excerpt)
    }

    fn excerpt_of(&self, error: &InputError) -> Option<Excerpt> {
        // A key that only a change brought in is not in the file.
        let bringer =
            self.changes.iter().rev().find(|(path, _)| error.blames_key && path.starts_with(&error.path));
        if let Some((_, change)) = bringer.filter(|_| !self.has_written_key(&error.path)) {
            let offset = error.path.last().and_then(|key| change.find(key));
            return Some(Excerpt::of("--set", change, offset.unwrap_or(0)));
        }
        let text = self.text.as_ref()?;
        let offset = yaml::locate(text, &error.path, error.blames_key);
        Some(Excerpt::of(&self.path.display().to_string(), text, offset.unwrap_or(0)))
    }

    fn has_written_key(&self, path: &[String]) -> bool {
        self.text.as_ref().is_some_and(|text| yaml::find(text, path, true).is_some())
    }

    /// Drops the index from a path where a single item stands in for a list of one.
    fn as_written(&self, mut path: Vec<String>) -> Vec<String> {
        let mut node = &self.tree;
        path.retain(|key| {
            let inner = value_under(node, key);
            let is_implied = inner.is_none() && key == "0" && !node.is_null();
            if !is_implied {
                node = inner.unwrap_or(&Value::Null);
            }
            !is_implied
        });
        path
    }
}

fn keys_of(path: &str) -> Result<Vec<String>, &'static str> {
    let keys: Vec<String> =
        path.replace('[', ".").replace(']', "").split('.').map(|key| key.trim().into()).collect();
    let is_sound = !keys.iter().any(String::is_empty) && keys.len() <= yaml::DEEPEST;
    is_sound.then_some(keys).ok_or("expected keys joined by dots, as in `agents.drone.count`")
}

/// The value at a dotted path.
pub(crate) fn value_at<'v>(tree: &'v Value, path: &str) -> Option<&'v Value> {
    keys_of(path).ok()?.iter().try_fold(tree, |node, key| value_under(node, key))
}

/// A mapping's member, or a list's item if the key is a number.
fn value_under<'v>(node: &'v Value, key: &str) -> Option<&'v Value> {
    node.get(key).or_else(|| node.get(key.parse::<usize>().ok()?))
}

/// The value under a key, which is added if it is missing.
fn child<'v>(node: &'v mut Value, key: &str) -> Result<&'v mut Value, String> {
    match node {
        Value::Null => *node = Map::new().into(),
        // A bare name is short for a mapping with that `type`.
        Value::String(name) => *node = serde_json::json!({ "type": name }),
        _ => {}
    }
    match node {
        Value::Object(members) => Ok(members.entry(key).or_insert(Value::Null)),
        Value::Array(items) => {
            let count = items.len();
            if key.parse() == Ok(count) {
                items.push(Value::Null);
            }
            let item = key.parse().ok().and_then(|index: usize| items.get_mut(index));
            item.ok_or_else(|| format!("{} is no place in a list of {count}; the first is 0", quoted(key)))
        }
        other => Err(format!("there is no {} inside the value {}", quoted(key), quoted(&other.to_string()))),
    }
}
