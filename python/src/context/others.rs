//! Other agents.

use pyo3::prelude::*;
use simcore::View;

use super::attributes::{self, Value};
use crate::lease::{Lend, Lent};
use crate::vector::Vec3;

/// Its id, position and velocity outlast the hook.
#[pyclass(frozen, subclass, module = "dunlin")]
pub struct Other {
    #[pyo3(get)]
    id: u64,
    #[pyo3(get)]
    position: Vec3,
    #[pyo3(get)]
    velocity: Vec3,
    other: Lent<(View<'static>, simcore::Other<'static>)>,
}

impl Other {
    #[inline]
    pub(super) fn new(view: &View<'static>, other: simcore::Other<'static>) -> Self {
        Self {
            id: other.id.number(),
            position: Vec3(other.position),
            velocity: Vec3(other.velocity),
            other: Lent::derived((*view, other)),
        }
    }
}

#[pymethods]
impl Other {
    #[getter]
    fn name(&self) -> PyResult<String> {
        self.other.ask(|(_, other)| other.name())
    }

    #[getter]
    fn group(&self) -> PyResult<&str> {
        self.other.get().map(|(view, other)| view.group_name(other.group))
    }

    #[getter]
    fn is_alive(&self) -> PyResult<bool> {
        self.other.ask(|(_, other)| other.is_alive())
    }

    #[getter]
    fn is_connected(&self) -> PyResult<bool> {
        self.other.ask(|(_, other)| other.is_connected())
    }

    #[getter]
    fn heading(&self) -> PyResult<f64> {
        self.other.ask(|(_, other)| other.heading())
    }

    #[getter]
    fn radius(&self) -> PyResult<f64> {
        self.other.ask(|(_, other)| other.radius())
    }

    #[getter]
    fn charge(&self) -> PyResult<f64> {
        self.other.ask(|(_, other)| other.charge())
    }

    #[getter]
    fn goal(&self) -> PyResult<Option<Vec3>> {
        self.other.ask(|(_, other)| other.goal().map(Vec3))
    }

    fn get(&self, name: &str) -> PyResult<Option<Value>> {
        let value = self.other.ask(|(_, other)| attributes::read!(other, get, name))?;
        if value.is_none() {
            attributes::check_declared(&self.other.get()?.0, name)?;
        }
        Ok(value)
    }

    fn __repr__(&self) -> String {
        format!("<agent {} at {}>", self.id, simcore::Point(self.position.0))
    }
}

#[pyclass(frozen, extends = Other, module = "dunlin")]
pub struct Neighbour {
    #[pyo3(get)]
    offset: Vec3,
}

impl Neighbour {
    #[inline]
    pub(super) fn new<'py>(
        py: Python<'py>,
        view: &View<'static>,
        neighbour: simcore::Neighbour<'static>,
    ) -> PyResult<Bound<'py, Self>> {
        let other = PyClassInitializer::from(Other::new(view, *neighbour));
        Bound::new(py, other.add_subclass(Self { offset: Vec3(neighbour.offset) }))
    }
}

/// A neighbour that a hook is told of.
pub struct Entering<'v, 'n>(pub View<'v>, pub simcore::Neighbour<'n>);

impl Lend for Entering<'_, '_> {
    type Object<'py> = Bound<'py, Neighbour>;

    #[inline]
    unsafe fn lend(self, py: Python<'_>) -> PyResult<Self::Object<'_>> {
        // SAFETY: by the caller's promise.
        let lent: Lent<Entering> = unsafe { Lent::copy_of(&self) };
        let Entering(view, neighbour) = lent.get()?;
        Neighbour::new(py, view, *neighbour)
    }
}
