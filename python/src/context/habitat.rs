//! The context of an environment.

use numpy::{AllowTypeChange, PyArray1, PyArrayDyn, PyArrayLikeDyn, PyArrayMethods};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use super::influence::Influence;
use super::view::field_named;
use crate::components::Params;
use crate::lease::{Lend, Lent};
use crate::vector::{Finite, finite};

#[pyclass(frozen, extends = Influence, module = "dunlin")]
pub struct Habitat(Lent<simcore::Habitat<'static, Params>>);

impl Lend for &simcore::Habitat<'_, Params> {
    type Object<'py> = Bound<'py, Habitat>;

    #[inline]
    unsafe fn lend(self, py: Python<'_>) -> PyResult<Self::Object<'_>> {
        // SAFETY: by the caller's promise.
        let habitat =
            unsafe { Influence::lend(self, &self.params().0).add_subclass(Habitat(Lent::copy_of(self))) };
        Bound::new(py, habitat)
    }
}

impl Habitat {
    /// Rows and columns, after layers if the space has three dimensions.
    fn shape(&self) -> PyResult<Vec<usize>> {
        let world = self.0.get()?;
        Ok(world.cell_counts()[..world.bounds().dimensions()].iter().rev().copied().collect())
    }
}

#[pymethods]
impl Habitat {
    fn cells<'py>(&self, py: Python<'py>, name: &str) -> PyResult<Bound<'py, PyArrayDyn<f64>>> {
        let field = field_named(self.0.get()?, name)?;
        let values = self.0.ask(|world| world.cells(field).iter().map(|cell| cell.get()).collect())?;
        PyArray1::from_vec(py, values).reshape(self.shape()?)
    }

    fn set_cells(&self, name: &str, values: PyArrayLikeDyn<f64, AllowTypeChange>) -> PyResult<()> {
        let field = field_named(self.0.get()?, name)?;
        let values = values.as_array();
        let shape = self.shape()?;
        if values.shape() != shape {
            let given = values.shape();
            return Err(PyValueError::new_err(format!(
                "`{name}` has the shape {shape:?}, and was given {given:?}"
            )));
        }
        values.iter().try_for_each(|&value| finite("a cell's value", value).map(drop))?;
        self.0.ask(|world| world.cells(field).iter().zip(values).for_each(|(cell, &value)| cell.set(value)))
    }

    fn cell_centres<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArrayDyn<f64>>> {
        let mut shape = self.shape()?;
        let dimensions = shape.len();
        let cells = 0..shape.iter().product();
        let centres = self.0.ask(|world| {
            cells.flat_map(|cell| world.cell_centre(cell).to_array().into_iter().take(dimensions)).collect()
        })?;
        shape.push(dimensions);
        PyArray1::from_vec(py, centres).reshape(shape)
    }

    fn set_field(&self, name: &str, place: Finite, value: f64) -> PyResult<()> {
        let field = field_named(self.0.get()?, name)?;
        self.0.ask(|world| world.set_field(field, place.0, value))
    }

    fn add_to_field(&self, name: &str, place: Finite, amount: f64) -> PyResult<()> {
        let field = field_named(self.0.get()?, name)?;
        self.0.ask(|world| world.add_to_field(field, place.0, amount))
    }

    fn add_item(this: &Bound<Self>, kind: &str, place: Finite) -> PyResult<()> {
        let kind = this.as_super().as_super().get().kind_named(kind)?;
        this.get().0.ask(|world| world.add_item(kind, place.0))
    }
}
