//! Walks a value beside its JSON Schema.
//!
//! This is no general validator. It covers what `schemars` derives, treats every undeclared key as a
//! mistake, and also tidies what people type (`1e6` for a count, `yes` for a flag) and fills in defaults.

use serde_json::{Map, Value};

use super::keywords::{branches, choices, list, resolve, types};
use super::wording::{self, mismatch};
use super::{scalar, union};
use crate::diagnostics::{InputError, unknown};

/// The value in the form that the schema's type deserialises from.
pub(crate) fn conform(value: &Value, schema: &Value) -> Result<Value, InputError> {
    Checker { root: schema }.check(value, schema)
}

#[derive(Clone, Copy)]
struct Checker<'s> {
    root: &'s Value,
}

impl<'s> Checker<'s> {
    fn check(self, value: &Value, schema: &'s Value) -> Result<Value, InputError> {
        let schema = resolve(self.root, schema);
        let branches: Vec<_> =
            branches(schema).into_iter().map(|branch| resolve(self.root, branch)).collect();
        if !branches.is_empty() {
            return union::check(value, branches, schema, |form| {
                Checker { root: self.root }.check(value, form)
            });
        }
        let types = types(schema);
        let allows = |name| types.contains(&name);
        match value {
            _ if types.is_empty() && choices(schema).next().is_none() => Ok(value.clone()),
            Value::Object(members) if allows("object") => self.check_object(members, schema),
            Value::Array(items) if allows("array") => self.check_array(items, schema),
            // A type with no parameters is `()`, whose schema is null.
            Value::Object(members) if types == ["null"] => {
                self.check_object(members, schema).map(|_| Value::Null)
            }
            Value::Null if allows("null") => Ok(Value::Null),
            // A key with nothing under it.
            Value::Null if allows("object") => self.check_object(&Map::new(), schema),
            Value::Null if allows("array") => self.check_array(&[], schema),
            Value::Null | Value::Object(_) | Value::Array(_) => Err(mismatch(value, schema)),
            _ => scalar::check(value, &types, schema),
        }
    }

    fn check_object(self, given: &Map<String, Value>, schema: &'s Value) -> Result<Value, InputError> {
        let declared = schema["properties"].as_object().into_iter().flatten();
        let patterned = schema["patternProperties"].as_object().and_then(|patterns| patterns.values().next());
        let others = patterned.or(schema.get("additionalProperties")).filter(|&others| others != false);
        let mut undeclared =
            given.iter().filter(|(key, _)| schema["properties"].get(key).is_none()).peekable();
        if let (Some((key, _)), None) = (undeclared.peek(), others) {
            let known = declared.map(|(name, _)| name.as_str());
            return Err(InputError::of_key(key, unknown("key", key, known)));
        }

        let mut checked = Map::new();
        for (key, inner) in declared {
            if let Some(value) = given.get(key).or(inner.get("default")) {
                checked.insert(key.clone(), self.check(value, inner).map_err(|error| error.under(key))?);
            } else if list(schema, "required").iter().any(|required| required == key) {
                return Err(InputError::missing(
                    key,
                    format_args!("expected {}", wording::expectation(inner)),
                ));
            }
        }
        for ((key, value), inner) in undeclared.zip(others.into_iter().cycle()) {
            checked.insert(key.clone(), self.check(value, inner).map_err(|error| error.under(key))?);
        }
        Ok(checked.into())
    }

    fn check_array(self, given: &[Value], schema: &'s Value) -> Result<Value, InputError> {
        let least = schema["minItems"].as_u64();
        let most = schema["maxItems"].as_u64();
        if !(least.unwrap_or(0)..=most.unwrap_or(u64::MAX)).contains(&(given.len() as u64)) {
            return Err(mismatch(&given.into(), schema));
        }
        let check_item = |(index, item)| {
            let inner = list(schema, "prefixItems").get(index).unwrap_or(&schema["items"]);
            self.check(item, inner).map_err(|error| error.under(index))
        };
        given.iter().enumerate().map(check_item).collect()
    }
}
