//! The private state of a class: one of its objects.

use std::sync::Arc;

use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::PyBytes;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use simcore::{Refusal, SavedState};

use super::class::{Class, Instance, in_refusing_hook};
use super::encoded::Encoded;
use crate::errors::or_give_up;

pub enum State {
    Object(Py<PyAny>, Arc<Class>),
    /// What a newborn is given stays so until its first hook, which knows its class.
    Saved(Encoded),
}

impl State {
    pub fn new(instance: &Instance, context: Bound<PyAny>) -> PyResult<Self> {
        let py = context.py();
        let object = instance.class.definition.call_method1(py, intern!(py, "make"), (context,))?;
        Ok(Self::Object(object, instance.class.clone()))
    }

    pub fn migrate(instance: &Instance, saved: SavedState) -> Result<Self, Refusal> {
        let object = in_refusing_hook((), |py, ()| {
            let arguments = (&instance.params, saved.version(), PyBytes::new(py, saved.bytes()));
            instance.class.definition.call_method1(py, intern!(py, "restore"), arguments)
        })?;
        Ok(Self::Object(object, instance.class.clone()))
    }

    #[inline]
    pub fn object(&mut self, py: Python, instance: &Instance) -> PyResult<Py<PyAny>> {
        match self {
            Self::Object(object, _) => Ok(object.clone_ref(py)),
            Self::Saved(_) => {
                let object = self.copy(py, instance)?;
                *self = Self::Object(object.clone_ref(py), instance.class.clone());
                Ok(object)
            }
        }
    }

    /// An object that may be changed with no effect on the world.
    pub fn copy(&self, py: Python, instance: &Instance) -> PyResult<Py<PyAny>> {
        instance.class.definition.call_method1(py, intern!(py, "load"), (self.saved(py)?,))
    }

    fn saved<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        match self {
            Self::Object(object, class) => {
                class.definition.bind(py).call_method1(intern!(py, "save"), (object,))
            }
            Self::Saved(encoded) => Ok(encoded.bytes(py).into_any()),
        }
    }
}

impl Serialize for State {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        // postcard would drop the message of an error, which names the field.
        or_give_up(|py| Encoded::of(&self.saved(py)?)).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for State {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Encoded::deserialize(deserializer).map(Self::Saved)
    }
}
