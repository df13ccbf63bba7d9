//! How exceptions become the engine's errors, and those become exceptions.

use std::cell::RefCell;

use dunlin_cli::embedding::Failure;
use pyo3::exceptions::PyKeyboardInterrupt;
use pyo3::prelude::*;
use simcore::Refusal;
use simcore::internal::give_up;

use crate::package::package;

thread_local! {
    /// The exception behind the error that the engine is about to report.
    static CAUSE: RefCell<Option<PyErr>> = const { RefCell::new(None) };
}

pub fn keep_cause(error: PyErr) {
    // Dropping an exception can run Python, which may come back here.
    drop(CAUSE.replace(Some(error)));
}

pub fn take_cause(py: Python) -> Option<Py<PyAny>> {
    CAUSE.take().map(|error| error.into_value(py).into_any())
}

/// After an error the engine still calls the agents of lower ids. After Ctrl-C they must not start.
#[inline]
pub fn check_interrupt(py: Python) -> PyResult<()> {
    CAUSE.with_borrow(|cause| match cause {
        Some(cause) if cause.is_instance_of::<PyKeyboardInterrupt>(py) => Err(cause.clone_ref(py)),
        _ => Ok(()),
    })
}

/// The exception's own line, and then the user's part of its traceback.
pub fn describe(py: Python, error: PyErr) -> String {
    // Only `into_value` attaches the traceback to the exception.
    let error = PyErr::from_value(error.into_value(py).into_bound(py).into_any());
    let described = package!(py, "errors", "_describe")
        .and_then(|describe| describe.call1((error.value(py),))?.extract());
    let text = described.unwrap_or_else(|_| error.to_string());
    keep_cause(error);
    text
}

/// A `dunlin.Refusal` as Rust's, or any other exception as it is.
pub fn as_refusal(py: Python, error: PyErr) -> Result<Refusal, PyErr> {
    let value = error.value(py);
    if !value.is_instance(package!(py, "errors", "Refusal")?)? {
        return Err(error);
    }
    Ok(Refusal::of(value.getattr("parameter")?.extract::<String>()?, value.str()?))
}

pub fn raise_refusal(py: Python, refusal: Refusal, parameter: &str) -> PyErr {
    raised(package!(py, "errors", "Refusal").and_then(|class| class.call1((refusal.to_string(), parameter))))
}

/// Runs Python, and ends the engine's call if that raises.
pub fn or_give_up<T>(work: impl FnOnce(Python) -> PyResult<T>) -> T {
    Python::attach(|py| work(py).map_err(|error| describe(py, error)))
        .unwrap_or_else(|reason| give_up(reason))
}

/// What a context raises when it cannot do as it is asked.
pub fn context_error(reason: impl AsRef<str>) -> PyErr {
    Python::attach(|py| {
        raised(package!(py, "errors", "ContextError").and_then(|class| class.call1((reason.as_ref(),))))
    })
}

/// The package's exception for a failure.
pub fn raise(failure: impl Into<Failure>) -> PyErr {
    let facts = failure.into().facts().to_string();
    Python::attach(|py| {
        let cause = take_cause(py);
        raised(package!(py, "errors", "_of_json").and_then(|of_json| of_json.call1((facts, cause))))
    })
}

fn raised(exception: PyResult<Bound<PyAny>>) -> PyErr {
    exception.map_or_else(|error| error, PyErr::from_value)
}
