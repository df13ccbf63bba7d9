//! The one rule for components: a bare name, or a mapping of `type` and that type's parameters.

use serde_json::{Map, Value};

use crate::diagnostics::{self, InputError};
use crate::plugin::{Instance, Kind};
use crate::scenario::places::take_units;
use crate::scenario::reader::Reader;
use crate::space::Space;

pub(crate) struct Choice {
    pub name: String,
    pub params: Value,
}

impl Choice {
    /// `default` is the type of a mapping that names none.
    pub fn read(value: &Value, default: Option<&str>) -> Result<Self, InputError> {
        let mut params = value.as_object().cloned().unwrap_or_default();
        let name = match (value, params.shift_remove("type"), default) {
            (Value::String(name), ..) => name.clone(),
            (_, Some(Value::String(name)), _) => name,
            (_, Some(other), _) => {
                return Err(InputError::at(
                    "type",
                    format!("expected a name, found {}", crate::schema::shown(&other)),
                ));
            }
            (Value::Object(_) | Value::Null, None, Some(default)) => default.into(),
            (Value::Object(_), None, None) => {
                let near_miss =
                    params.keys().find(|key| strsim::osa_distance(&key.to_lowercase(), "type") <= 1);
                let misspelt = near_miss.map(|key| {
                    InputError::of_key(key, diagnostics::unknown("key", key, ["type"].into_iter()))
                });
                return Err(misspelt.unwrap_or_else(|| InputError::missing("type", "it names the component")));
            }
            _ => {
                return Err(InputError::new(format!(
                    "expected a name or a mapping with `type`, found {}",
                    crate::schema::shown(value)
                )));
            }
        };
        Ok(Self { name, params: params.into() })
    }

    /// Points an error about the name at the place where it is written.
    pub fn at_name(error: InputError, value: &Value) -> InputError {
        if value.is_object() { error.under("type") } else { error }
    }

    /// The choice as it is written out in full.
    pub fn written(name: &str, params: &Value) -> Value {
        let mut members = Map::from_iter([("type".into(), name.into())]);
        members.extend(params.as_object().cloned().unwrap_or_default());
        members.into()
    }
}

impl Reader<'_> {
    /// Makes the component that is chosen at `key`, and leaves `value` with every default filled in.
    pub(in crate::scenario) fn instance(
        &mut self,
        kind: Kind,
        key: &str,
        value: &mut Value,
        default: Option<&str>,
        space: &dyn Space,
    ) -> Result<Instance, InputError> {
        let Choice { name, mut params } = Choice::read(value, default)?;
        let component =
            self.registry.get_of_kind(kind, &name).map_err(|error| Choice::at_name(error, value))?;
        let schema = component.schema();
        let units = take_units(&mut params, schema)?;
        let as_written = units.map(|units| (params.clone(), units));
        self.findings.locate_parameters(&mut params, schema, units, key, space)?;
        let instance = component.configure(&params)?;
        *value = match as_written {
            None => Choice::written(&name, &instance.params),
            // The instance has the space's places, and the scenario keeps its own.
            Some((params, units)) => {
                let mut filled = crate::schema::conform(&params, schema)?;
                filled["units"] = units.name().into();
                Choice::written(&name, &filled)
            }
        };
        Ok(instance)
    }
}
