//! One run of an experiment, and what it is known by.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use simcore::internal::{Change, normalised};

#[derive(Clone, Serialize, Deserialize)]
pub struct Trial {
    pub changes: Vec<Change>,
    pub seed: u64,
}

/// What a setting is known by, whichever others there are and however it is spelled.
pub fn key_of(changes: &[Change]) -> String {
    let by_path: BTreeMap<_, _> =
        changes.iter().map(|change| (&change.path, normalised(&change.value))).collect();
    json!(by_path).to_string()
}

/// Undoes [`key_of`].
pub fn changes_in(key: &str) -> Vec<Change> {
    let by_path: BTreeMap<String, Value> = serde_json::from_str(key).unwrap_or_default();
    by_path.into_iter().map(|(path, value)| Change::new(path, value)).collect()
}
