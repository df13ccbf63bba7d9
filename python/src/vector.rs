//! Vectors in Python.

use std::fmt::Display;

use pyo3::exceptions::{PyIndexError, PyTypeError, PyValueError, PyZeroDivisionError};
use pyo3::prelude::*;
use pyo3::types::{PyIterator, PyTuple, PyType};
use simcore::{Point, math};

/// A place, an offset or a velocity. It never changes. In a flat space, `z` is 0.
#[pyclass(frozen, eq, sequence, module = "dunlin")]
#[derive(Clone, Copy, PartialEq)]
pub struct Vec3(pub simcore::Vec3);

/// An argument that is a `Vec3`, or two or three numbers.
#[derive(Clone, Copy)]
pub struct Vector(pub simcore::Vec3);

impl FromPyObject<'_, '_> for Vector {
    type Error = PyErr;

    #[inline]
    fn extract(object: Borrowed<PyAny>) -> PyResult<Self> {
        match object.cast_exact::<Vec3>() {
            Ok(vector) => Ok(Self(vector.get().0)),
            Err(_) => Self::of_numbers(&object),
        }
    }
}

impl Vector {
    fn of_numbers(object: &Bound<PyAny>) -> PyResult<Self> {
        let numbers =
            |count| (0..count).map(|nth| object.get_item(nth)?.extract()).collect::<PyResult<Vec<f64>>>();
        let point = object.len().ok().filter(|&count| count <= 3).and_then(|count| numbers(count).ok());
        match point.map(Point::try_from) {
            Some(Ok(Point(vector))) => Ok(Self(vector)),
            _ => Err(PyTypeError::new_err(format!(
                "expected a Vec3, or two or three numbers, and got {}",
                crate::components::shown(object)?
            ))),
        }
    }
}

/// A vector that is given to the engine.
#[derive(Clone, Copy)]
pub struct Finite(pub simcore::Vec3);

impl FromPyObject<'_, '_> for Finite {
    type Error = PyErr;

    #[inline]
    fn extract(object: Borrowed<PyAny>) -> PyResult<Self> {
        let Vector(vector) = object.extract()?;
        if vector.is_finite() {
            Ok(Self(vector))
        } else {
            Err(PyValueError::new_err(format!("the vector {} is not finite", Point(vector))))
        }
    }
}

pub fn finite(what: impl Display, number: f64) -> PyResult<f64> {
    if number.is_finite() {
        Ok(number)
    } else {
        Err(PyValueError::new_err(format!("{what} is {number}, which is not finite")))
    }
}

#[pymethods]
impl Vec3 {
    #[new]
    #[pyo3(signature = (x = 0.0, y = 0.0, z = 0.0))]
    fn new(x: f64, y: f64, z: f64) -> Self {
        Self(simcore::Vec3::new(x, y, z))
    }

    /// Makes NumPy's numbers leave arithmetic to the vector.
    #[classattr]
    fn __array_ufunc__(py: Python) -> Py<PyAny> {
        py.None()
    }

    #[staticmethod]
    fn from_angle(angle: f64) -> Self {
        let (sin, cos) = math::sincos(angle);
        Self(simcore::xy(cos, sin))
    }

    #[getter]
    fn x(&self) -> f64 {
        self.0.x
    }

    #[getter]
    fn y(&self) -> f64 {
        self.0.y
    }

    #[getter]
    fn z(&self) -> f64 {
        self.0.z
    }

    fn length(&self) -> f64 {
        self.0.length()
    }

    fn length_squared(&self) -> f64 {
        self.0.length_squared()
    }

    fn angle(&self) -> f64 {
        math::atan2(self.0.y, self.0.x)
    }

    fn dot(&self, other: Vector) -> f64 {
        self.0.dot(other.0)
    }

    fn cross(&self, other: Vector) -> Self {
        Self(self.0.cross(other.0))
    }

    fn normalize_or_zero(&self) -> Self {
        Self(self.0.normalize_or_zero())
    }

    fn normalize_or(&self, fallback: Vector) -> Self {
        Self(self.0.normalize_or(fallback.0))
    }

    fn clamp_length_max(&self, length: f64) -> Self {
        Self(self.0.clamp_length_max(length))
    }

    fn rotated(&self, angle: f64) -> Self {
        Self(rotated(self.0, math::sincos(angle)))
    }

    fn __add__(&self, other: Vector) -> Self {
        Self(self.0 + other.0)
    }

    fn __radd__(&self, other: Vector) -> Self {
        Self(other.0 + self.0)
    }

    fn __sub__(&self, other: Vector) -> Self {
        Self(self.0 - other.0)
    }

    fn __rsub__(&self, other: Vector) -> Self {
        Self(other.0 - self.0)
    }

    fn __mul__(&self, factor: f64) -> Self {
        Self(self.0 * factor)
    }

    fn __rmul__(&self, factor: f64) -> Self {
        Self(factor * self.0)
    }

    fn __truediv__(&self, divisor: f64) -> PyResult<Self> {
        if divisor == 0.0 {
            return Err(PyZeroDivisionError::new_err("division of a vector by zero"));
        }
        Ok(Self(self.0 / divisor))
    }

    fn __neg__(&self) -> Self {
        Self(-self.0)
    }

    fn __len__(&self) -> usize {
        3
    }

    fn __getitem__(&self, axis: isize) -> PyResult<f64> {
        if (-3..3).contains(&axis) {
            Ok(self.0[axis.rem_euclid(3) as usize])
        } else {
            Err(PyIndexError::new_err("a vector has three numbers"))
        }
    }

    fn __iter__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyIterator>> {
        self.numbers(py)?.try_iter()
    }

    fn __hash__(&self, py: Python) -> PyResult<isize> {
        self.numbers(py)?.hash()
    }

    fn __repr__(&self, py: Python) -> PyResult<String> {
        Ok(format!("Vec3{}", self.numbers(py)?.repr()?))
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyType>, Bound<'py, PyTuple>)> {
        Ok((py.get_type::<Self>(), self.numbers(py)?))
    }
}

impl Vec3 {
    fn numbers<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        PyTuple::new(py, self.0.to_array())
    }
}

/// Turned about the z axis, by the angle with this sine and cosine.
pub fn rotated(vector: simcore::Vec3, (sin, cos): (f64, f64)) -> simcore::Vec3 {
    simcore::Vec3::new(cos * vector.x - sin * vector.y, sin * vector.x + cos * vector.y, vector.z)
}

/// A row of two or three numbers.
#[inline]
pub fn of_row(row: &[f64]) -> simcore::Vec3 {
    simcore::Vec3::new(row[0], row[1], row.get(2).copied().unwrap_or(0.0))
}
