//! Named sets of values that belong together.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::Change;
use crate::diagnostics::{InputError, quoted};
use crate::scenario::sections::varying::{is_fixed, normalised};

/// The column that holds a variant's name.
pub const VARIANT: &str = "variant";

/// One of them.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Variant {
    /// Its name.
    pub name: String,
    /// By their paths.
    pub values: Map<String, Value>,
}

impl Variant {
    /// Reads a section's `variants`, in the order of the file. `varied` are the paths under its `vary`.
    pub(super) fn read_all(variants: &Value, varied: &[&str]) -> Result<Vec<Self>, InputError> {
        let mut all: Vec<Self> = Vec::new();
        let mut names_by_values = std::collections::BTreeMap::new();
        for (name, written) in variants.as_object().into_iter().flatten() {
            let refuse = |error: InputError| Err(error.under("variants"));
            let values = written.as_object().cloned().unwrap_or_default();
            if let Some(path) = values.keys().find(|path| is_fixed(path)) {
                return refuse(InputError::of_key(path, "a variant cannot set this").under(name));
            }
            if let Some(path) = values.keys().find(|path| varied.contains(&path.as_str())) {
                return refuse(InputError::of_key(path, "`vary` sets this too").under(name));
            }
            let spelling = normalised(&values.clone().into()).to_string();
            if let Some(twin) = names_by_values.insert(spelling, name) {
                return refuse(InputError::of_key(
                    name,
                    format!("it sets the same values as {}", quoted(twin)),
                ));
            }
            all.push(Self { name: name.clone(), values });
        }
        Ok(all)
    }

    pub(super) fn changes(&self, section: &str) -> impl Iterator<Item = Change> {
        self.values.iter().map(move |(path, value)| {
            Change::written_at(&[section, "variants", &self.name, path], path, value.clone())
        })
    }
}
