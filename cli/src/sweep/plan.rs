//! All that a worker needs to know of a sweep, as it was when the sweep began.

use std::collections::{BTreeMap, BTreeSet};
use std::env::consts::DLL_EXTENSION;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use simcore::Registry;
use simcore::internal::Sweep;
use simcore::scenario::Scenario;

use crate::arguments::ScenarioArguments;
use crate::failure::Failure;
use crate::files::{hash_of, save};
use crate::manifest::VERSION;
use crate::plugins::libraries;

/// Top-level keys that decide nothing of a run's row, or that the plan holds in another form.
const SET_APART: [&str; 7] = ["name", "seed", "plugins", "record", "checkpoint", "sweep", "check"];

#[derive(Clone, Serialize, Deserialize)]
pub struct Plan {
    version: u64,
    /// The scenario's file, for the paths in it.
    pub path: PathBuf,
    pub values: Value,
    pub sweep: Sweep,
    pub libraries: Vec<PathBuf>,
    pub threads: u16,
}

impl Plan {
    /// `registry` has the scenario's plugins in it.
    pub fn new(
        arguments: &ScenarioArguments,
        scenario: &Scenario,
        registry: &Registry,
    ) -> Result<Self, Failure> {
        let (mut sweep, mut values) = (scenario.sweep()?, scenario.values().clone());
        let first = arguments.changes.seed.unwrap_or(0);
        let end = first.checked_add(sweep.seeds.end).filter(|&end| i64::try_from(end).is_ok());
        sweep.seeds = first..end.ok_or_else(|| Failure::input("a sweep's seeds must be below 2^63"))?;
        values
            .as_object_mut()
            .into_iter()
            .for_each(|keys| keys.retain(|key, _| !SET_APART.contains(&key.as_str())));
        let (path, threads) =
            (std::path::absolute(&arguments.scenario)?, arguments.changes.threads.unwrap_or(1));
        Ok(Self { version: VERSION, path, values, sweep, libraries: libraries(registry), threads })
    }

    /// Copies the libraries into the folder, so that no rebuild reaches a worker that starts later.
    pub fn take_libraries_along(&mut self, folder: &Path) -> Result<(), Failure> {
        for library in &mut self.libraries {
            let copy = folder.join("plugins").join(hash_of(library)?).with_extension(DLL_EXTENSION);
            if !copy.exists() {
                std::fs::create_dir_all(folder.join("plugins")).map_err(Failure::writing(folder))?;
                save(&copy, std::fs::read(&library)?)?;
            }
            *library = copy;
        }
        Ok(())
    }

    pub fn seeds(&self) -> u64 {
        self.sweep.seeds.end - self.sweep.seeds.start
    }

    /// Runs are numbered by combination, and then by seed.
    pub fn runs(&self) -> u64 {
        self.sweep.combinations() as u64 * self.seeds()
    }

    pub fn combination_and_seed(&self, run: u64) -> (usize, u64) {
        ((run / self.seeds()) as usize, self.sweep.seeds.start + run % self.seeds())
    }

    /// What a combination is known by, whichever others there are and however it is spelled.
    pub fn key(&self, combination: usize) -> String {
        json!(
            self.sweep
                .changes(combination)
                .into_iter()
                .map(|(path, value)| (path, plain(value)))
                .collect::<BTreeMap<_, _>>()
        )
        .to_string()
    }

    /// What makes another plan's rows no match for this one's, if anything does.
    pub fn difference(&self, other: &Self) -> Option<String> {
        let [own, theirs] =
            [self, other].map(|plan| plan.sweep.axes.iter().map(|(path, _)| path).collect::<BTreeSet<_>>());
        if let Some(path) = own.symmetric_difference(&theirs).next() {
            return Some(format!("whether `{path}` is varied"));
        }
        let (mut keys, mut pair) = (Vec::new(), [plain(&self.values), plain(&other.values)]);
        while let [Value::Object(own), Value::Object(theirs)] = &pair {
            let key = own.keys().chain(theirs.keys()).find(|&key| own.get(key) != theirs.get(key))?.clone();
            pair = [own, theirs].map(|members| members.get(&key).cloned().unwrap_or_default());
            keys.push(key);
        }
        Some(format!("`{}`", keys.join(".")))
    }
}

/// With its keys sorted, and 1.0 as 1.
fn plain(value: &Value) -> Value {
    match value {
        Value::Object(members) => {
            json!(members.iter().map(|(key, inner)| (key, plain(inner))).collect::<BTreeMap<_, _>>())
        }
        Value::Array(items) => items.iter().map(plain).collect(),
        _ => value
            .as_f64()
            .filter(|&number| value.is_f64() && number == number as i32 as f64)
            .map_or(value.clone(), |number| json!(number as i32)),
    }
}

/// A varied value as a table or a legend shows it.
pub fn spelled(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), String::from)
}
