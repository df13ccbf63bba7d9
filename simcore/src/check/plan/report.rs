//! Shows a failing case to the user.

use std::path::PathBuf;

use serde_json::{Value, json};

use super::CheckPlan;
use super::case::Case;
use crate::check::finding::Finding;
use crate::scenario::document;
use crate::scenario::experiment::SECTIONS;
use crate::scenario::paths::for_each_path;

impl CheckPlan {
    /// A scenario's values as a counterexample's YAML: with absolute paths, these plugins, and of
    /// its `check` section only what fails.
    pub fn counterexample(&self, mut values: Value, finding: &Finding, plugins: &[PathBuf]) -> String {
        for_each_path(&mut values, |_, path| *path = self.scenario.locate(path).display().to_string());
        values["check"] = self.section_for(finding);
        values["plugins"] = json!(plugins);
        if let Some(keys) = values.as_object_mut() {
            keys.retain(|key, value| !SECTIONS.contains(&key.as_str()) && *value != json!([]));
        }
        document::print(&values)
    }

    /// The least `check` section that shows the finding again.
    fn section_for(&self, finding: &Finding) -> Value {
        let is_broken = |expected: &&Value| {
            ["always", "eventually", "finally"].iter().any(|key| {
                expected[key].as_str().is_some_and(|text| finding.property == format!("{key}: {text}"))
            })
        };
        let written = self.scenario.values()["check"]["expect"].as_array();
        let broken: Vec<_> = written.into_iter().flatten().filter(is_broken).collect();
        let mut section = json!({ "expect": broken });
        if finding.property == "no hang" {
            section["timeout"] = json!(self.section.timeout);
        }
        section
    }

    /// Each varied path with its value in a case, and the numbers of faults and obstacles that it adds
    /// and of the scenario's own faults that it drops.
    pub fn describe(&self, case: &Case) -> (Vec<(&str, Value)>, [usize; 3]) {
        let mut values = Vec::new();
        for ((path, domain), &pick) in self.domains.iter().zip(&case.picks) {
            values.push((path.as_str(), domain.value(pick)));
        }
        (values, [case.faults.len(), case.obstacles.len(), case.dropped_faults.len()])
    }
}
