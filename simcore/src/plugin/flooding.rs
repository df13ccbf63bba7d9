//! The parameters that every communication model has, and that the engine acts on.

use std::fmt;
use std::sync::LazyLock;

use serde::Serialize;
use serde_json::{Map, Value, json};

use crate::diagnostics::InputError;
use crate::export::schema_of;
use crate::schema::{declares, is_closed_mapping, read};
use crate::values::Duration;

crate::params! {
    #[derive(Clone, Copy, Debug, PartialEq, Serialize)]
    pub(crate) struct Flooding {
        /// Above 1, agents pass each new message on once, until it has taken this many hops.
        #[schemars(range(min = 1, max = 65_535))]
        pub hops: u32 = 1,
        /// The time for each further hop. An agent passes a message on at a random moment in it.
        pub relay_wait: Duration = Duration::from_millis(10),
    }
}

impl Flooding {
    pub const KEYS: [&str; 2] = ["hops", "relay_wait"];

    pub fn with(self, key: &str, value: Value) -> Result<Self, InputError> {
        let mut values = json!(self);
        values[key] = value;
        read(&mut values)
    }
}

impl fmt::Display for Flooding {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} hops with a `relay_wait` of {}", self.hops, self.relay_wait)
    }
}

/// Those of the keys that a model leaves to the engine. One that it declares, or might read, stays its own.
#[derive(Debug, Default)]
pub(super) struct FloodingKeys(Map<String, Value>);

impl FloodingKeys {
    pub fn beside(own_schema: &Value) -> Self {
        static ALL: LazyLock<Value> = LazyLock::new(schema_of::<Flooding>);
        let mut keys = ALL["properties"].as_object().cloned().unwrap_or_default();
        let is_closed = is_closed_mapping(own_schema);
        keys.retain(|key, _| is_closed && !declares(own_schema, key));
        Self(keys)
    }

    /// The model's schema with these keys in it.
    pub fn added_to(&self, own_schema: &Value) -> Value {
        let mut schema = own_schema.clone();
        for (key, property) in &self.0 {
            schema["type"] = "object".into();
            schema["properties"][key] = property.clone();
        }
        schema
    }

    /// Takes these keys out of a model's parameters. Returns them as checked too, with their defaults.
    pub fn take(&self, params: &mut Value) -> Result<(Flooding, Map<String, Value>), InputError> {
        let mut take = |key: &String| params.as_object_mut()?.shift_remove_entry(key);
        let mut given = Value::Object(self.0.keys().filter_map(&mut take).collect());
        let flooding = read(&mut given)?;
        Ok((flooding, self.0.keys().map(|key| (key.clone(), given[key].take())).collect()))
    }
}
