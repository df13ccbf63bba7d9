//! Tables of numbers that NumPy holds, and sums over their compressed rows.

use numpy::{PyArray2, PyArrayMethods, PyReadonlyArray1, PyReadonlyArray2};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use simcore::internal::caught;

pub type Table<'py> = Bound<'py, PyArray2<f64>>;

/// NumPy's own memory comes in huge pages, which are filled several times faster.
pub fn filled<'py>(
    py: Python<'py>,
    shape: [usize; 2],
    fill: impl FnOnce(&mut [f64]) -> PyResult<()>,
) -> PyResult<Table<'py>> {
    let table: Table = py.import("numpy")?.call_method1("empty", (shape,))?.cast_into()?;
    fill(table.try_readwrite()?.as_slice_mut()?)?;
    Ok(table)
}

/// The `sum`, `min` or `max` of the chosen rows of a table, from each start up to the next.
#[pyfunction]
pub fn reduce_rows<'py>(
    how: &str,
    starts: PyReadonlyArray1<'py, i64>,
    table: PyReadonlyArray2<'py, f64>,
    chosen: Option<PyReadonlyArray1<'py, bool>>,
) -> PyResult<Table<'py>> {
    let py = table.py();
    let rows = Rows {
        width: table.as_array().ncols(),
        starts: starts.as_slice()?,
        values: table.as_slice()?,
        chosen: chosen.as_ref().map(|chosen| chosen.as_slice()).transpose()?,
    };
    filled(py, [rows.starts.len().saturating_sub(1), rows.width], |totals| {
        let reduced = match how {
            "min" => caught(|| rows.reduce(totals, f64::INFINITY, f64::min)),
            "max" => caught(|| rows.reduce(totals, f64::NEG_INFINITY, f64::max)),
            _ => caught(|| rows.reduce(totals, 0.0, |total, value| total + value)),
        };
        reduced.map_err(PyValueError::new_err)
    })
}

struct Rows<'a> {
    width: usize,
    starts: &'a [i64],
    values: &'a [f64],
    chosen: Option<&'a [bool]>,
}

impl Rows<'_> {
    fn reduce(&self, totals: &mut [f64], nothing: f64, add: impl Fn(f64, f64) -> f64) {
        for (nth, ends) in self.starts.windows(2).enumerate() {
            let rows = ends[0] as usize..ends[1] as usize;
            for column in 0..self.width {
                let chosen = rows.clone().filter(|&row| self.chosen.is_none_or(|chosen| chosen[row]));
                totals[nth * self.width + column] =
                    chosen.fold(nothing, |total, row| add(total, self.values[row * self.width + column]));
            }
        }
    }
}
