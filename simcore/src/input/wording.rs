//! Puts schemas, values and near misses into words.

use serde_json::Value;

use super::InputError;
use super::keywords::{branches, choices, limits, list, types};

const LONGEST_QUOTE: usize = 60;
const LONGEST_LIST: usize = 30;

/// What a JSON Schema asks for, in plain words, such as "a number from 0 to 1".
pub fn expectation(schema: &Value) -> String {
    let branches = branches(schema);
    let mut forms: Vec<String> =
        if branches.is_empty() { forms(schema) } else { branches.into_iter().flat_map(forms).collect() };
    forms.dedup();
    if forms.is_empty() { "a value".into() } else { joined(&forms, "or") }
}

fn forms(schema: &Value) -> Vec<String> {
    if schema["format"] == "dunlin-duration" {
        return vec!["a duration".into()];
    }
    if choices(schema).next().is_some() {
        return choices(schema).filter(|choice| !choice.is_null()).map(shown).collect();
    }
    let form = |name| match name {
        "boolean" => Some("`true` or `false`".into()),
        "number" => Some(format!("a number{}", range(schema))),
        "integer" => Some(format!("a whole number{}", range(schema))),
        "string" => Some("text".into()),
        "array" => Some(sequence(schema)),
        "object" => Some(mapping(schema)),
        _ => None,
    };
    types(schema).into_iter().filter_map(form).collect()
}

fn range(schema: &Value) -> String {
    let (above, below) = (schema["exclusiveMinimum"].as_f64(), schema["exclusiveMaximum"].as_f64());
    let (least, most) = limits(schema);
    if let (Some(least), Some(most)) = (least, most) {
        return format!(" from {least} to {most}");
    }
    let words = [("of at least", least), ("above", above), ("up to", most), ("below", below)];
    words
        .into_iter()
        .filter_map(|(words, limit)| Some(format!(" {words} {}", limit?)))
        .collect::<Vec<_>>()
        .join(" and")
}

fn sequence(schema: &Value) -> String {
    let items = if types(&schema["items"]) == ["number"] { "numbers" } else { "items" };
    match (schema["minItems"].as_u64(), schema["maxItems"].as_u64()) {
        (Some(least), Some(most)) if least == most => format!("a list of {least} {items}"),
        (Some(least), Some(most)) => format!("a list of {least} to {most} {items}"),
        (Some(least), None) => format!("a list of {least} or more {items}"),
        _ => "a list".into(),
    }
}

fn mapping(schema: &Value) -> String {
    let required: Vec<String> = list(schema, "required").iter().map(shown).collect();
    if required.is_empty() {
        "a mapping".into()
    } else {
        format!("a mapping with {}", joined(&required, "and"))
    }
}

fn joined(items: &[String], last_word: &str) -> String {
    match items {
        [most @ .., last] if !most.is_empty() => format!("{} {last_word} {last}", most.join(", ")),
        _ => items.concat(),
    }
}

pub(crate) fn shown(value: &Value) -> String {
    match value {
        Value::Null => "nothing".into(),
        Value::String(text) => quoted(text),
        other => quoted(&other.to_string()),
    }
}

/// The user's own text, cut short and with control characters made harmless.
pub(crate) fn quoted(text: &str) -> String {
    let kept =
        text.chars().take(LONGEST_QUOTE).map(|letter| if letter.is_control() { '\u{fffd}' } else { letter });
    let cut = if text.chars().nth(LONGEST_QUOTE).is_some() { "..." } else { "" };
    format!("`{}{cut}`", kept.collect::<String>())
}

fn suggestion<'a>(given: &str, known: impl Iterator<Item = &'a str>) -> Option<String> {
    let given: String = given.to_lowercase().chars().take(LONGEST_QUOTE).collect();
    let scored = known.map(|name| (strsim::jaro_winkler(&given, &name.to_lowercase()), name));
    let (_, nearest) =
        scored.filter(|&(score, _)| score > 0.75).reduce(|a, b| if b.0 > a.0 { b } else { a })?;
    Some(format!("; did you mean {}?", quoted(nearest)))
}

/// The complaint about a name that is not among the known ones.
pub(crate) fn unknown<'a>(what: &str, given: &str, known: impl Iterator<Item = &'a str> + Clone) -> String {
    let names: Vec<String> = known.clone().take(LONGEST_LIST + 1).map(quoted).collect();
    let expected = match names.len() {
        0 => " There are none to choose from here.".into(),
        1..=LONGEST_LIST => format!(" Expected {}.", joined(&names, "or")),
        _ => String::new(),
    };
    format!("unknown {what} {}{}{expected}", quoted(given), suggestion(given, known).unwrap_or(".".into()))
}

/// The complaint about a value that the schema does not allow.
pub(super) fn mismatch(value: &Value, schema: &Value) -> InputError {
    let words = branches(schema).into_iter().chain([schema]).flat_map(choices).filter_map(Value::as_str);
    let hint = match value {
        Value::String(given) => suggestion(given, words),
        Value::Number(_) if types(schema).contains(&"string") => Some("; put it in quotes".into()),
        _ => None,
    };
    InputError::new(format!(
        "expected {}, found {}{}",
        expectation(schema),
        shown(value),
        hint.unwrap_or_default()
    ))
}
