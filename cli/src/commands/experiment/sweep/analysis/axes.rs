//! The columns with which each of a sweep's tables begins.

use serde_json::Value;
use simcore::internal::Sweep;

use crate::tables::ColumnType::{Count, Flag, Number, Text};
use crate::tables::{Cell, Column, ColumnType};

/// The varied paths as columns, each of the narrowest type that holds all its values.
pub struct Axes<'s> {
    sweep: &'s Sweep,
    pub columns: Vec<Column>,
    pub texts: Vec<Vec<String>>,
}

impl<'s> Axes<'s> {
    pub fn of(sweep: &'s Sweep) -> Self {
        let mut columns = Vec::new();
        let mut texts = Vec::new();
        for (path, values) in &sweep.axes {
            columns.push((path.clone(), narrowest_type(values)));
            texts.push(values.iter().map(as_text).collect());
        }
        Self { sweep, columns, texts }
    }

    pub fn cells(&self, combination: usize) -> Vec<Cell<'_>> {
        let choices = self.sweep.choices(combination);
        choices.into_iter().enumerate().map(|(axis, choice)| self.cell(axis, choice)).collect()
    }

    fn cell(&self, axis: usize, choice: usize) -> Cell<'_> {
        let (_, values) = &self.sweep.axes[axis];
        let (_, column_type) = self.columns[axis];
        let value = &values[choice];
        match column_type {
            Count => value.as_u64().map_or(Cell::Empty, Cell::Count),
            Number => value.as_f64().into(),
            Flag => value.as_bool().map_or(Cell::Empty, Cell::Flag),
            _ => Cell::Text(&self.texts[axis][choice]),
        }
    }
}

fn narrowest_type(values: &[Value]) -> ColumnType {
    if values.iter().all(|value| value.as_i64() >= Some(0)) {
        Count
    } else if values.iter().all(Value::is_number) {
        Number
    } else if values.iter().all(Value::is_boolean) {
        Flag
    } else {
        Text
    }
}

fn as_text(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), String::from)
}
