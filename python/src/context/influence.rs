//! Births, deaths and writes to fields.

use pyo3::prelude::*;
use pyo3::types::PyDict;
use simcore::{AgentId, Newborn};

use super::attributes::{self, Value};
use super::view::{View, field_named};
use crate::components::{Encoded, Instance};
use crate::errors::context_error;
use crate::lease::Lent;
use crate::package::package;
use crate::vector::{Finite, finite};

#[pyclass(frozen, subclass, extends = View, module = "dunlin")]
pub struct Influence(Lent<simcore::Influence<'static>>);

impl Influence {
    /// # Safety
    /// Both outlast the running lease.
    pub(super) unsafe fn lend(
        influence: &simcore::Influence,
        instance: &Instance,
    ) -> PyClassInitializer<Self> {
        // SAFETY: by the caller's promise.
        unsafe { View::lend(influence, instance).add_subclass(Self(Lent::copy_of(influence))) }
    }
}

#[pymethods]
impl Influence {
    #[pyo3(signature = (group, *, at = None, velocity = None, state = None, role = 0, attributes = None))]
    pub(super) fn spawn(
        &self,
        group: &str,
        at: Option<Finite>,
        velocity: Option<Finite>,
        state: Option<&Bound<PyAny>>,
        role: usize,
        attributes: Option<&Bound<PyDict>>,
    ) -> PyResult<()> {
        let mut newborn = Newborn::of(group).velocity(velocity.map_or(simcore::Vec3::ZERO, |given| given.0));
        if let Some(Finite(place)) = at {
            newborn = newborn.at(place);
        }
        if let Some(state) = state {
            let saved = package!(state.py(), "_definition", "save_any")?.call1((state,))?;
            newborn = newborn.state(role, &Encoded::of(&saved)?);
        }
        for pair in attributes.map(|attributes| attributes.items()).into_iter().flatten() {
            let (name, value): (String, Bound<PyAny>) = pair.extract()?;
            let kind = attributes::check_declared(self.0.get()?, &name)?;
            newborn = Value::of(&name, kind, &value)?.give(newborn, &name);
        }
        self.0.ask(|world| world.spawn(newborn))
    }

    fn kill(&self, agent: u64) -> PyResult<()> {
        self.0.ask(|world| world.kill(AgentId::of_number(agent)))
    }

    fn kill_named(&self, name: &str) -> PyResult<()> {
        self.0.ask(|world| world.kill_named([name]))?.map_err(|unknown| context_error(unknown.to_string()))
    }

    fn set_field(&self, name: &str, place: Finite, value: f64) -> PyResult<()> {
        let field = field_named(self.0.get()?, name)?;
        finite("the value", value)?;
        self.0.ask(|world| world.set_field(field, place.0, value))
    }

    fn add_to_field(&self, name: &str, place: Finite, amount: f64) -> PyResult<()> {
        let field = field_named(self.0.get()?, name)?;
        finite("the amount", amount)?;
        self.0.ask(|world| world.add_to_field(field, place.0, amount))
    }
}
