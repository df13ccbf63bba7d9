//! Finds the parameters that are a [`Point`]: a list of two or three numbers.

use serde::Deserialize;
use serde_json::Value;

use super::conform::conform;
use super::keywords::{branches, list, resolve};
use crate::values::Point;

fn is_point(schema: &Value) -> bool {
    schema["items"]["type"] == "number" && schema["minItems"] == 2 && schema["maxItems"] == 3
}

pub(crate) fn has_points(schema: &Value) -> bool {
    match schema {
        Value::Object(members) => is_point(schema) || members.values().any(has_points),
        Value::Array(items) => items.iter().any(has_points),
        _ => false,
    }
}

/// Visits each point that a value has as written, with the keys that lead to it.
pub(crate) fn for_each_point(
    value: &mut Value,
    schema: &Value,
    visit: &mut dyn FnMut(&[String], Point, &mut Value),
) {
    Walk { root: schema, path: Vec::new(), visit }.enter(value, &[schema]);
}

struct Walk<'s, 'v> {
    root: &'s Value,
    path: Vec<String>,
    visit: &'v mut dyn FnMut(&[String], Point, &mut Value),
}

impl<'s> Walk<'s, '_> {
    /// The value may have any of these schemas.
    fn enter(&mut self, value: &mut Value, schemas: &[&'s Value]) {
        let whole = schemas.iter().map(|schema| resolve(self.root, schema));
        let forms = whole.flat_map(|schema| branches(schema).into_iter().chain([schema]));
        let forms: Vec<&Value> = forms.map(|form| resolve(self.root, form)).collect();
        let as_point = |form: &&Value| Point::deserialize(conform(value, form).ok()?).ok();
        if let Some(point) = forms.iter().filter(|form| is_point(form)).find_map(as_point) {
            return (self.visit)(&self.path, point, value);
        }
        match value {
            Value::Object(members) => {
                for (key, member) in members {
                    let inner =
                        |form: &&'s Value| form["properties"].get(key).or(form.get("additionalProperties"));
                    self.enter_at(key.clone(), member, forms.iter().filter_map(inner).collect());
                }
            }
            Value::Array(items) => {
                for (index, item) in items.iter_mut().enumerate() {
                    let inner = |form: &&'s Value| list(form, "prefixItems").get(index).or(form.get("items"));
                    self.enter_at(index.to_string(), item, forms.iter().filter_map(inner).collect());
                }
            }
            _ => {}
        }
    }

    fn enter_at(&mut self, key: String, value: &mut Value, schemas: Vec<&'s Value>) {
        self.path.push(key);
        self.enter(value, &schemas);
        self.path.pop();
    }
}
