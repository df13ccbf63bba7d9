//! `dunlin list` and `dunlin schema`.

use std::path::Path;

use serde_json::{Map, Value, json};
use simcore::scenario::Scenario;
use simcore::{Component, Registry};

use crate::failure::Failure;
use crate::output::Output;

pub fn schema(scenario: Option<&Path>, registry: Registry, output: Output) -> Result<(), Failure> {
    let loaded = scenario.map(|path| Scenario::open(path)?.load_plugins(&registry)).transpose()?;
    Ok(Output { json: true, ..output }.result(&Scenario::schema(&loaded.unwrap_or(registry)), String::new)?)
}

pub fn list(name: Option<&str>, registry: &Registry, output: Output) -> Result<(), Failure> {
    let mut components: Vec<&Component> = registry.components().collect();
    components.sort_by_key(|component| component.kind());
    let entries: Vec<Value> = components.into_iter().map(as_json).chain(spaces(registry)).collect();
    let Some(name) = name else {
        return Ok(output.result(&json!({ "components": entries }), || overview(&entries))?);
    };
    match entries.iter().find(|entry| entry["name"] == name) {
        Some(entry) => Ok(output.result(entry, || details(entry))?),
        None => registry.get(name).map(drop).map_err(Failure::input),
    }
}

fn spaces(registry: &Registry) -> Vec<Value> {
    let mut schema = Scenario::schema(registry);
    let entry = |(key, parameters): (&String, &mut Value)| {
        let name = key.strip_prefix("space.")?;
        parameters["properties"].as_object_mut()?.shift_remove("type");
        Some(
            json!({ "name": name, "kind": "space", "origin": "built in", "doc": parameters["description"], "parameters": parameters }),
        )
    };
    schema["$defs"].as_object_mut().into_iter().flatten().filter_map(entry).collect()
}

pub fn as_json(component: &Component) -> Value {
    let attributes: Map<String, Value> =
        component.attributes().map(|(name, kind)| (name.into(), json!(kind))).collect();
    json!({
        "name": component.name(),
        "kind": component.kind().to_string(),
        "origin": component.origin().to_string(),
        "doc": component.doc(),
        "attributes": attributes,
    "fields": component.fields().collect::<Vec<_>>(),
    "spaces": component.spaces(),
        "parameters": component.schema(),
    })
}

fn texts<'e, const N: usize>(entry: &'e Value, keys: [&str; N]) -> [&'e str; N] {
    keys.map(|key| entry[key].as_str().unwrap_or_default())
}

fn overview(entries: &[Value]) -> String {
    let width = entries.iter().map(|entry| texts(entry, ["name"])[0].chars().count()).max().unwrap_or(0);
    let mut text = String::new();
    for same_kind in entries.chunk_by(|a, b| a["kind"] == b["kind"]) {
        text += &format!("{}s\n", texts(&same_kind[0], ["kind"])[0]);
        for [name, origin, doc] in same_kind.iter().map(|entry| texts(entry, ["name", "origin", "doc"])) {
            text += &format!("  {name:width$}  {origin:8}  {}\n", doc.lines().next().unwrap_or_default());
        }
        text += "\n";
    }
    text + "`dunlin list NAME` shows a component's parameters."
}

fn details(entry: &Value) -> String {
    let ([name, kind, origin, doc], parameters) =
        (texts(entry, ["name", "kind", "origin", "doc"]), parameters(&entry["parameters"], "  "));
    let heading = if parameters.is_empty() { "It has no parameters." } else { "Parameters" };
    let attributes = entry["attributes"].as_object().into_iter().flatten();
    let words = |key: &str| {
        entry[key].as_array().into_iter().flatten().filter_map(Value::as_str).map(String::from).collect()
    };
    let facts: [(&str, Vec<String>); 3] = [
        (
            "Attributes",
            attributes
                .map(|(name, kind)| format!("{name} ({})", kind.as_str().unwrap_or_default()))
                .collect(),
        ),
        ("Fields", words("fields")),
        ("Spaces", words("spaces")),
    ];
    let stated = facts.into_iter().filter(|(_, items)| !items.is_empty());
    let text = format!("{name} ({kind}, {origin})\n{doc}\n\n{heading}\n{parameters}");
    stated.fold(text, |text, (label, items)| format!("{text}\n{label}: {}", items.join(", ")))
}

/// The keys of a mapping, each followed by the keys of any mapping that it takes.
fn parameters(schema: &Value, indent: &str) -> String {
    let mut text = String::new();
    for (name, inner) in schema["properties"].as_object().into_iter().flatten() {
        let is_required =
            schema["required"].as_array().is_some_and(|required| required.contains(&json!(name)));
        let default = match &inner["default"] {
            Value::Null if is_required => "required".into(),
            Value::Null => "optional".into(),
            Value::String(default) => format!("default {default}"),
            default => format!("default {default}"),
        };
        text += &format!("{indent}{name}: {}; {default}\n", simcore::internal::expectation(inner));
        for line in inner["description"].as_str().unwrap_or_default().lines() {
            text += &format!("{indent}    {line}\n");
        }
        text += &parameters(inner, &format!("{indent}    "));
    }
    let forms = ["anyOf", "oneOf"].into_iter().filter_map(|key| schema[key].as_array()).flatten();
    forms.chain(schema.get("items")).fold(text, |text, form| text + &parameters(form, indent))
}
