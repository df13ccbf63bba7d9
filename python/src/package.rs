//! The classes and functions that the package's own Python defines.

/// Looks one up by its module and name, once.
macro_rules! package {
    ($py:expr, $module:literal, $name:literal) => {{
        static FOUND: pyo3::sync::PyOnceLock<pyo3::Py<pyo3::PyAny>> = pyo3::sync::PyOnceLock::new();
        FOUND.import($py, concat!("dunlin.", $module), $name)
    }};
}

pub(crate) use package;
