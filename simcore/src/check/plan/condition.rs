//! A comparison of one value of the summary with a number, or with another value.

use std::cmp::Ordering::{self, Equal, Greater, Less};

use serde_json::Value;

use crate::check::monitor::Evaluation;
use crate::diagnostics::{self, quoted};

/// Longer signs come first. Each has the orderings that fulfil it.
const SIGNS: [(&str, &[Ordering]); 7] = [
    ("<=", &[Less, Equal]),
    (">=", &[Greater, Equal]),
    ("==", &[Equal]),
    ("!=", &[Less, Greater]),
    ("<", &[Less]),
    (">", &[Greater]),
    ("=", &[Equal]),
];

#[derive(Clone, Debug)]
pub(super) struct Condition {
    sides: [Side; 2],
    orderings: &'static [Ordering],
    is_bare: bool,
}

#[derive(Clone, Debug)]
enum Side {
    /// A flag counts as 0 or 1.
    Number(f64),
    Value(String),
}

impl Condition {
    pub fn parse(text: &str) -> Result<Self, String> {
        for (sign, orderings) in SIGNS {
            if let Some((left, right)) = text.split_once(sign) {
                let sides = [Side::parse(left.trim())?, Side::parse(right.trim())?];
                if let [Side::Number(_), Side::Number(_)] = sides {
                    return Err(
                        "expected a value of the summary on at least one side of the comparison".into()
                    );
                }
                return Ok(Self { sides, orderings, is_bare: false });
            }
        }
        let negated = text.trim().strip_prefix("not ");
        let sides =
            [Side::Value(negated.unwrap_or(text).trim().into()), Side::Number(negated.is_none().into())];
        Ok(Self { sides, orderings: &[Equal], is_bare: true })
    }

    fn paths(&self) -> impl Iterator<Item = &String> {
        self.sides.iter().filter_map(|side| if let Side::Value(path) = side { Some(path) } else { None })
    }

    /// Refuses a value that this summary does not have, or that cannot be compared.
    pub fn check(&self, summary: &Value) -> Result<(), String> {
        let known = comparable_paths(summary);
        for path in self.paths() {
            if !known.contains(path) {
                return Err(diagnostics::unknown("value", path, known.iter().map(String::as_str)));
            }
            if self.is_bare && !value_at(path, summary).is_some_and(Value::is_boolean) {
                return Err(format!("{} is no flag; compare it with a number", quoted(path)));
            }
        }
        Ok(())
    }

    pub fn evaluate(&self, summary: &Value) -> Evaluation {
        let [left, right] = self.sides.each_ref().map(|side| side.number_in(summary));
        let ordering = left.zip(right).and_then(|(left, right)| left.partial_cmp(&right));
        let shown = |path: &String| {
            format!("`{path}` is {}", value_at(path, summary).map_or("undefined".into(), Value::to_string))
        };
        Evaluation {
            holds: ordering.map(|ordering| self.orderings.contains(&ordering)),
            remark: format!(", where {}", self.paths().map(shown).collect::<Vec<_>>().join(" and ")),
        }
    }
}

impl Side {
    /// Every value's path begins with a letter.
    fn parse(text: &str) -> Result<Self, String> {
        match (text.parse::<bool>(), text.replace('_', "").parse::<f64>()) {
            (Ok(flag), _) => Ok(Self::Number(flag.into())),
            (_, Ok(number)) if number.is_finite() => Ok(Self::Number(number)),
            (_, Err(_)) if text.starts_with(char::is_alphabetic) => Ok(Self::Value(text.into())),
            _ => Err(format!(
                "expected one number or value on each side of the comparison, found {}",
                quoted(text)
            )),
        }
    }

    fn number_in(&self, summary: &Value) -> Option<f64> {
        match self {
            Self::Number(number) => Some(*number),
            Self::Value(path) => {
                value_at(path, summary).and_then(|value| value.as_f64().or(value.as_bool().map(f64::from)))
            }
        }
    }
}

/// `None` while it is undefined.
fn value_at<'s>(path: &str, summary: &'s Value) -> Option<&'s Value> {
    let value = match path.split_once('.') {
        Some((outer, inner)) => summary[outer].get(inner),
        None => summary.get(path),
    };
    value.filter(|value| !value.is_null())
}

/// The paths of a summary's numbers and flags, and of those that are still undefined.
fn comparable_paths(summary: &Value) -> Vec<String> {
    let is_comparable = |value: &Value| value.is_number() || value.is_boolean();
    let mut paths = Vec::new();
    for (key, value) in summary.as_object().into_iter().flatten() {
        if key == "timing" || key == "version" {
            continue;
        }
        if is_comparable(value) {
            paths.push(key.clone());
        }
        for (inner_key, inner) in value.as_object().into_iter().flatten() {
            let path = format!("{key}.{inner_key}");
            let may_become_comparable =
                inner.is_null() && path != "objective.by" && path != "objective.position";
            if is_comparable(inner) || may_become_comparable {
                paths.push(path);
            }
        }
    }
    paths
}
