//! Attributes by names alone, where Rust has typed handles.

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use simcore::{Attribute, AttributeKind, Newborn, Other, View};

use crate::components::{Instance, shown};
use crate::errors::context_error;
use crate::vector::finite;

#[derive(IntoPyObject)]
pub enum Value {
    Number(f64),
    Flag(bool),
    Text(String),
}

/// Tries a method that reads an attribute with each type. A name has only one in a world.
macro_rules! read {
    ($owner:expr, $method:ident, $name:expr) => {{
        use simcore::Attribute;

        use $crate::context::Value;
        ($owner.$method(Attribute::named($name)).map(Value::Number))
            .or_else(|| $owner.$method(Attribute::named($name)).map(Value::Flag))
            .or_else(|| $owner.$method(Attribute::named($name)).map(Value::Text))
    }};
}

pub(super) use read;

impl Value {
    pub(super) fn of(name: &str, kind: AttributeKind, value: &Bound<PyAny>) -> PyResult<Self> {
        let (extracted, declared) = match kind {
            AttributeKind::Flag => (value.extract().map(Self::Flag), "bool"),
            AttributeKind::Text => (value.extract().map(Self::Text), "str"),
            _ => (value.extract().map(Self::Number), "float"),
        };
        match extracted {
            Ok(Self::Number(number)) => finite(format_args!("`{name}`"), number).map(Self::Number),
            Ok(value) => Ok(value),
            Err(_) => Err(PyTypeError::new_err(format!(
                "`{name}` is declared as a {declared}, and was set to {}",
                shown(value)?
            ))),
        }
    }

    pub fn set(self, view: &View, name: &str) {
        match self {
            Self::Number(number) => view.set(Attribute::<f64>::named(name), number),
            Self::Flag(flag) => view.set(Attribute::<bool>::named(name), flag),
            Self::Text(text) => view.set(Attribute::<String>::named(name), text),
        }
    }

    pub(super) fn give<'a>(self, newborn: Newborn<'a>, name: &str) -> Newborn<'a> {
        match self {
            Self::Number(number) => newborn.set(Attribute::<f64>::named(name), number),
            Self::Flag(flag) => newborn.set(Attribute::<bool>::named(name), flag),
            Self::Text(text) => newborn.set(Attribute::<String>::named(name), text),
        }
    }
}

pub(super) fn unset(view: &View, name: &str, kind: AttributeKind) {
    match kind {
        AttributeKind::Flag => view.unset(Attribute::<bool>::named(name)),
        AttributeKind::Text => view.unset(Attribute::<String>::named(name)),
        _ => view.unset(Attribute::<f64>::named(name)),
    }
}

/// That of an attribute which the running component declares.
pub fn declared_kind(instance: &Instance, name: &str) -> PyResult<AttributeKind> {
    let undeclared = || context_error(format!("it set `{name}`, which it does not declare"));
    instance.class.attribute(name).ok_or_else(undeclared)
}

/// That which any group declares.
pub(super) fn kind_in_world(view: &View, name: &str) -> Option<AttributeKind> {
    if view.is_declared(Attribute::<f64>::named(name)) {
        Some(AttributeKind::Number)
    } else if view.is_declared(Attribute::<bool>::named(name)) {
        Some(AttributeKind::Flag)
    } else {
        view.is_declared(Attribute::<String>::named(name)).then_some(AttributeKind::Text)
    }
}

/// A name is only text here, so a misspelt one would otherwise read as unset.
pub(super) fn check_declared(view: &View, name: &str) -> PyResult<AttributeKind> {
    kind_in_world(view, name)
        .ok_or_else(|| context_error(format!("no group declares the attribute `{name}`")))
}

/// Reads a number or a flag, as NaN if it is unset.
#[derive(Clone, Copy)]
pub struct Numeric(Attribute<f64>, Attribute<bool>);

impl Numeric {
    pub fn named(name: &str) -> Self {
        Self(Attribute::named(name), Attribute::named(name))
    }

    pub fn declared(view: &View, name: &str) -> PyResult<Self> {
        let numeric = Self::named(name);
        if view.is_declared(numeric.0) || view.is_declared(numeric.1) {
            return Ok(numeric);
        }
        Err(context_error(format!("no group declares the attribute `{name}` as a float or a bool")))
    }

    pub fn of_own(self, view: &View) -> f64 {
        view.get(self.0).or_else(|| view.get(self.1).map(f64::from)).unwrap_or(f64::NAN)
    }

    pub fn of_other(self, other: &Other) -> f64 {
        other.get(self.0).or_else(|| other.get(self.1).map(f64::from)).unwrap_or(f64::NAN)
    }
}
