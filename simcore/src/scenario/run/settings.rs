//! What a run that goes on from a checkpoint must share with the one that saved it.

use std::collections::BTreeMap;

use serde_json::Value;

use super::Run;
use crate::persist::{CheckpointError, RunRecord};
use crate::plugin::Registry;
use crate::scenario::Scenario;
use crate::scenario::paths::for_each_path;

/// Values as JSON, by their paths.
type Settings = BTreeMap<String, String>;

/// Top-level keys that decide no state and no row.
const MAY_CHANGE: [&str; 10] =
    ["name", "version", "plugins", "stop", "checkpoint", "limits", "sweep", "threshold", "tune", "check"];

impl Run {
    /// Every value that decides the states or the rows.
    pub(super) fn settings(&self) -> Settings {
        self.leaves().into_iter().map(|(keys, value)| (keys.join("."), value.to_string())).collect()
    }

    pub(super) fn files_fingerprint(&self) -> Option<u64> {
        (!self.files().is_empty()).then_some(self.plan.findings.fingerprint)
    }

    /// Each such value that is no mapping and is set, with its keys. Files may move, so their paths are left out.
    fn leaves(&self) -> Vec<(Vec<String>, Value)> {
        let mut tree = self.resolved_values().clone();
        let mut file_keys = Vec::new();
        for_each_path(&mut tree, |key, _| file_keys.push(key.to_owned()));
        let mut open = vec![(Vec::new(), tree)];
        let mut leaves = Vec::new();
        while let Some((keys, value)) = open.pop() {
            match value {
                _ if keys.first().is_some_and(|key: &String| MAY_CHANGE.contains(&key.as_str())) => {}
                Value::Object(members) => {
                    open.extend(
                        members.into_iter().map(|(key, inner)| ([keys.clone(), vec![key]].concat(), inner)),
                    );
                }
                Value::Null => {}
                _ if file_keys.contains(&keys.join(".")) => {}
                _ => leaves.push((keys, value)),
            }
        }
        leaves
    }
}

impl Scenario {
    /// Refuses a run of this scenario whose settings are not those that a checkpoint has saved.
    pub(crate) fn check_settings(
        &self,
        record: RunRecord,
        run: &Run,
        registry: &Registry,
    ) -> Result<(), CheckpointError> {
        let own = run.settings();
        let mut saved = record.settings;
        saved.retain(|_, value| value != "null");
        saved.extend(self.defaults_beyond(&saved, run, registry));
        if let Some(path) = own.keys().chain(saved.keys()).find(|&path| saved.get(path) != own.get(path)) {
            return Err(CheckpointError::changed(&format!("`{path}`"), saved.get(path), own.get(path)));
        }
        if record.files.is_some() && record.files != run.files_fingerprint() {
            let [then, now] =
                [record.files, run.files_fingerprint()].map(|files| files.map(|bits| format!("{bits:016x}")));
            return Err(CheckpointError::changed("the fingerprint of its maps and start files", then, now));
        }
        Ok(())
    }

    /// The defaults of the keys that a run has and a checkpoint lacks. An earlier release, or build of a
    /// plugin, did not have every key.
    fn defaults_beyond(&self, saved: &Settings, run: &Run, registry: &Registry) -> Settings {
        let mut with_defaults = self.clone();
        let mut new_paths = Vec::new();
        for (keys, _) in run.leaves() {
            let path = keys.join(".");
            if !saved.contains_key(&path) {
                remove(&mut with_defaults.document.tree, &keys);
                new_paths.push(path);
            }
        }
        if new_paths.is_empty() {
            return Settings::new();
        }
        let mut defaults = with_defaults.start(registry).map(|run| run.settings()).unwrap_or_default();
        defaults.retain(|path, _| new_paths.contains(path));
        defaults
    }
}

fn remove(tree: &mut Value, keys: &[String]) {
    let Some((last, above)) = keys.split_last() else { return };
    if let Some(Value::Object(members)) = above.iter().try_fold(tree, |node, key| node.get_mut(key)) {
        members.shift_remove(last);
    }
}
