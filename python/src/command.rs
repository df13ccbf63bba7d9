//! The command, and the folders that it writes.

use std::cell::Cell;
use std::ffi::OsString;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use dunlin_cli::embedding::{self, Column, Failure, Host, Request};
use numpy::PyArray1;
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::components::{INTERPRETER, scripts};
use crate::errors::{keep_cause, raise, take_cause};

/// The package's `Request`.
pub struct PyRequest(pub Request);

impl FromPyObject<'_, '_> for PyRequest {
    type Error = PyErr;

    fn extract(request: Borrowed<PyAny>) -> PyResult<Self> {
        let values: Option<String> = request.getattr("values")?.extract()?;
        let values = values.map(|json| serde_json::from_str(&json)).transpose();
        Ok(Self(Request {
            arguments: request.getattr("arguments")?.extract()?,
            values: values
                .map_err(|error| raise(Failure::input(format!("cannot use the scenario: {error}"))))?,
            scripts: scripts(request.getattr("definitions")?.extract()?)?,
        }))
    }
}

/// Says how workers are started, and lets scenarios load plugins in Python.
#[pyfunction]
pub fn install(file: PathBuf, program: PathBuf, arguments: Vec<OsString>) {
    Host { file, program, arguments }.install();
    INTERPRETER.install();
}

#[pyfunction]
pub fn main(py: Python, arguments: Vec<OsString>) -> u8 {
    py.detach(|| dunlin_cli::run(arguments))
}

/// Returns the command's answer in JSON, and the exception that has ended it, if one has.
#[pyfunction]
pub fn call(py: Python, request: PyRequest, owns_process: bool) -> (String, Option<Py<PyAny>>) {
    let poll: Option<fn() -> bool> = (!owns_process).then_some(has_signal_raised);
    let answer = py.detach(|| request.0.run(poll));
    (answer.to_string(), take_cause(py))
}

/// Runs Python's signal handlers now and then. What they raise is kept as the cause.
pub fn has_signal_raised() -> bool {
    const EVERY: Duration = Duration::from_millis(50);
    thread_local!(static DUE: Cell<Option<Instant>> = const { Cell::new(None) });
    let now = Instant::now();
    if DUE.get().is_some_and(|due| now < due) {
        return false;
    }
    DUE.set(Some(now + EVERY));
    Python::attach(|py| py.check_signals().map_err(keep_cause).is_err())
}

#[pyfunction]
pub fn describe_folder(folder: PathBuf) -> PyResult<String> {
    Ok(embedding::describe_folder(&folder).map_err(raise)?.to_string())
}

#[pyfunction]
pub fn describe_space(folder: PathBuf) -> PyResult<String> {
    Ok(embedding::describe_space(&folder).map_err(raise)?.to_string())
}

/// Each column's name, type and values. A flag is 1, 0 or -1 for none, and texts are places in a list.
#[pyfunction]
pub fn read_table(
    py: Python,
    folder: PathBuf,
    table: &str,
) -> PyResult<Vec<(String, &'static str, Py<PyAny>)>> {
    let columns = py.detach(|| embedding::read_table(&folder, table)).map_err(raise)?;
    let convert = |(name, column)| {
        let (kind, values) = match column {
            Column::Counts(counts) => ("numbers", PyArray1::from_vec(py, counts).into_py_any(py)),
            Column::Numbers(numbers) => ("numbers", PyArray1::from_vec(py, numbers).into_py_any(py)),
            Column::Flags(flags) => {
                let flags = flags.into_iter().map(|flag| flag.map_or(-1, i8::from));
                ("flags", PyArray1::from_iter(py, flags).into_py_any(py))
            }
            Column::Texts { distinct, places } => {
                ("texts", (distinct, PyArray1::from_vec(py, places)).into_py_any(py))
            }
        };
        Ok((name, kind, values?))
    };
    columns.into_iter().map(convert).collect()
}

/// In seconds.
#[pyfunction]
pub fn parse_duration(text: &str) -> PyResult<f64> {
    let duration =
        text.parse::<simcore::Duration>().map_err(|error| PyValueError::new_err(error.to_string()))?;
    Ok(duration.as_secs_f64())
}
