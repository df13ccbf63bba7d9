//! `dunlin list`.

use serde_json::{Map, Value, json};
use simcore::{Component, Registry};

use crate::failure::Failure;
use crate::output::Output;

pub fn list(name: Option<&str>, registry: &Registry, output: Output) -> Result<(), Failure> {
    if let Some(name) = name {
        let component = registry.get(name).map_err(Failure::input)?;
        return Ok(output.result(&as_json(component), || details(component))?);
    }
    let mut components: Vec<&Component> = registry.components().collect();
    components.sort_by_key(|component| component.kind());
    let listed: Vec<Value> = components.iter().map(|component| as_json(component)).collect();
    Ok(output.result(&json!({ "components": listed }), || overview(&components))?)
}

fn as_json(component: &Component) -> Value {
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

fn overview(components: &[&Component]) -> String {
    let width = components.iter().map(|component| component.name().chars().count()).max().unwrap_or(0);
    let mut text = String::new();
    for same_kind in components.chunk_by(|a, b| a.kind() == b.kind()) {
        text += &format!("{}s\n", same_kind[0].kind());
        for component in same_kind {
            let (name, origin, doc) = (component.name(), component.origin(), component.doc());
            text += &format!("  {name:width$}  {origin:8}  {}\n", doc.lines().next().unwrap_or_default());
        }
        text += "\n";
    }
    text + "`dunlin list NAME` shows a component's parameters."
}

fn details(component: &Component) -> String {
    let mut text = format!(
        "{} ({}, {})\n{}\n\n",
        component.name(),
        component.kind(),
        component.origin(),
        component.doc()
    );
    let parameters = parameters(component.schema(), "  ");
    text += &if parameters.is_empty() {
        "It has no parameters.\n".into()
    } else {
        format!("Parameters\n{parameters}")
    };
    let facts: [(&str, Vec<String>); 3] = [
        (
            "Attributes",
            component
                .attributes()
                .map(|(name, kind)| format!("{name} ({})", format!("{kind:?}").to_lowercase()))
                .collect(),
        ),
        ("Fields", component.fields().map(String::from).collect()),
        ("Spaces", component.spaces().iter().map(ToString::to_string).collect()),
    ];
    let stated = facts.into_iter().filter(|(_, items)| !items.is_empty());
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
        text += &format!("{indent}{name}: {}; {default}\n", simcore::expectation(inner));
        for line in inner["description"].as_str().unwrap_or_default().lines() {
            text += &format!("{indent}    {line}\n");
        }
        text += &parameters(inner, &format!("{indent}    "));
    }
    let forms = ["anyOf", "oneOf"].into_iter().filter_map(|key| schema[key].as_array()).flatten();
    forms.chain(schema.get("items")).fold(text, |text, form| text + &parameters(form, indent))
}
