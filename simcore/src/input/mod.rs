//! Checks settings against the schema that their owner declares, and says what is wrong with them.

mod keywords;
mod scalar;
mod schema;
mod union;
mod wording;

use std::any::TypeId;
use std::collections::BTreeMap;
use std::fmt;
use std::sync::{Arc, Mutex, PoisonError};

use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde_json::Value;

pub(crate) use schema::conform;
#[cfg(feature = "check")]
pub use wording::expectation;
pub(crate) use wording::{quoted, shown, unknown};

/// A setting that cannot be used, with the keys that lead to it in a scenario.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub struct InputError {
    pub(crate) path: Vec<String>,
    pub(crate) problem: String,
    /// The last key itself is at fault, and not its value.
    pub(crate) blames_key: bool,
}

impl InputError {
    pub(crate) fn new(problem: impl ToString) -> Self {
        Self { path: Vec::new(), problem: problem.to_string(), blames_key: false }
    }

    /// An error at a path of keys joined by dots.
    pub(crate) fn at(path: &str, problem: impl ToString) -> Self {
        Self::new(problem).under_path(path)
    }

    pub(crate) fn of_key(key: &str, problem: impl ToString) -> Self {
        Self { blames_key: true, ..Self::new(problem).under(key) }
    }

    /// A mapping lacks a key. The key that the mapping stands under takes the blame.
    pub(crate) fn missing(key: &str, hint: impl fmt::Display) -> Self {
        Self { blames_key: true, ..Self::new(format!("`{key}` is missing; {hint}")) }
    }

    /// The same error as seen from one level further out.
    pub(crate) fn under(mut self, key: impl ToString) -> Self {
        self.path.insert(0, key.to_string());
        self
    }

    pub(crate) fn under_path(self, path: &str) -> Self {
        path.rsplit('.').filter(|key| !key.is_empty()).fold(self, Self::under)
    }

    /// The keys that lead to the setting, joined by dots.
    pub fn path(&self) -> String {
        self.path.join(".")
    }

    /// What is wrong with it.
    pub fn problem(&self) -> &str {
        &self.problem
    }
}

impl fmt::Display for InputError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if self.path.is_empty() {
            f.write_str(&self.problem)
        } else {
            write!(f, "{}: {}", self.path(), self.problem)
        }
    }
}

/// Reads a value as `T`. The value is left as checked, with every default filled in.
pub(crate) fn read<T: DeserializeOwned + JsonSchema + 'static>(value: &mut Value) -> Result<T, InputError> {
    // Deriving a schema takes longer than a short run, of which a sweep starts thousands.
    static SCHEMAS: Mutex<BTreeMap<TypeId, Arc<Value>>> = Mutex::new(BTreeMap::new());
    let derive = || Arc::new(crate::export::schema_of::<T>());
    let schema = SCHEMAS
        .lock()
        .unwrap_or_else(PoisonError::into_inner)
        .entry(TypeId::of::<T>())
        .or_insert_with(derive)
        .clone();
    *value = conform(value, &schema)?;
    T::deserialize(&*value).map_err(InputError::new)
}
