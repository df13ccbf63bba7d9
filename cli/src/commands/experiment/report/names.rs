//! What a report calls paths, their values and measures.

use serde_json::Value;
use simcore::internal::{Experiment, Measure, Range, Titles};

use super::plot::Axis;

/// Keys that say little by themselves.
const VAGUE_KEYS: [&str; 3] = ["count", "type", "at"];

pub struct Names<'e> {
    titles: &'e Titles,
    paths: Vec<&'e str>,
}

impl<'e> Names<'e> {
    pub fn of(experiment: &'e Experiment) -> Self {
        Self { titles: experiment.titles(), paths: experiment.varied_paths() }
    }

    /// For an axis or a column.
    pub fn title(&self, path: &str, is_time: bool) -> String {
        let plain = || if is_time { format!("{path} (s)") } else { path.into() };
        self.titles.get(path).cloned().unwrap_or_else(plain)
    }

    /// For a sentence or a legend: its title, or as many of its last keys as set it apart.
    pub fn short(&self, path: &str) -> String {
        if let Some(title) = self.titles.get(path) {
            return title.clone();
        }
        let is_telling = |ending: &&str| {
            let is_shared =
                |other: &&str| *other != path && format!(".{other}").ends_with(&format!(".{ending}"));
            let begins_with_index = ending.starts_with(|letter: char| letter.is_ascii_digit());
            !VAGUE_KEYS.contains(ending) && !begins_with_index && !self.paths.iter().any(is_shared)
        };
        path.rmatch_indices('.').map(|(dot, _)| &path[dot + 1..]).find(is_telling).unwrap_or(path).into()
    }

    /// One number of a searched range, as in `loss 0.4`.
    pub fn setting(&self, range: &Range, number: f64) -> String {
        format!("{} {}", self.short(&range.path), Self::value(&range.value(number)))
    }

    /// A figure's axis over a searched range.
    pub fn axis(&self, range: &Range) -> Axis {
        Axis::between(self.title(&range.path, range.is_time), range.ends(), range.is_log, range.is_whole)
    }

    pub fn has_title(&self, measure: &Measure) -> bool {
        self.titles.contains_key(&measure.to_string())
    }

    pub fn measure(&self, measure: &Measure) -> String {
        self.titles.get(&measure.to_string()).cloned().unwrap_or_else(|| match measure {
            Measure::Time => "restricted mean time (s)".into(),
            Measure::Success => "success rate".into(),
            Measure::Count(name) if ["ticks", "population"].contains(&name.as_str()) => name.clone(),
            Measure::Count(name) => format!("messages {}", name.replace('_', " ")),
            Measure::Metric(name) => name.clone(),
        })
    }

    /// What a sentence calls a measure's mean, and the unit that follows its value there.
    pub fn mean_in_words(&self, measure: &Measure) -> (String, &'static str) {
        let title = self.measure(measure);
        match measure {
            Measure::Time => ("restricted mean time".into(), " s"),
            Measure::Success => (title, ""),
            _ if self.has_title(measure) || title.contains("mean") => (title, ""),
            _ => (format!("mean {title}"), ""),
        }
    }

    /// A varied value: `ant_colony (step 0.2)` for a mapping with that `type` and `step`.
    pub fn value(value: &Value) -> String {
        let nested = |inner: &Value| match inner {
            Value::Object(members) if !members.contains_key("type") => format!("({})", Self::value(inner)),
            _ => Self::value(inner),
        };
        match value {
            Value::Null => "none".into(),
            Value::String(text) => text.clone(),
            Value::Number(number) if number.is_f64() => number.as_f64().unwrap_or_default().to_string(),
            Value::Array(items) if items.is_empty() => "none".into(),
            Value::Array(items) => format!("[{}]", items.iter().map(nested).collect::<Vec<_>>().join(", ")),
            Value::Object(members) => {
                let settings: Vec<String> = members
                    .iter()
                    .filter(|(key, _)| *key != "type")
                    .map(|(key, inner)| format!("{key} {}", nested(inner)))
                    .collect();
                match members.get("type") {
                    Some(name) if settings.is_empty() => Self::value(name),
                    Some(name) => format!("{} ({})", Self::value(name), settings.join(", ")),
                    None if settings.is_empty() => "defaults".into(),
                    None => settings.join(", "),
                }
            }
            other => other.to_string(),
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_path_keeps_as_many_keys_as_set_it_apart() {
        let paths = [
            "agents.wolf.count",
            "agents.a.algorithm.step",
            "agents.b.algorithm.step",
            "communication.loss",
            "faults.0.at",
        ];
        let names = Names { titles: &Titles::new(), paths: paths.into() };
        assert_eq!(
            paths.map(|path| names.short(path)),
            ["wolf.count", "a.algorithm.step", "b.algorithm.step", "loss", "faults.0.at"]
        );
    }

    #[test]
    fn a_mapping_reads_as_words() {
        let radio =
            json!({ "range": 11.0, "type": "range", "loss": { "to_bad": 0.1, "to_good": 0.3 }, "links": [] });
        assert_eq!(Names::value(&radio), "range (range 11, loss (to_bad 0.1, to_good 0.3), links none)");
    }
}
