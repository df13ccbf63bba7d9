//! What a sweep's report calls its combinations.

use simcore::internal::{Sweep, VARIANT};

use crate::commands::experiment::report::{Names, TableCell};

pub struct Labels<'s> {
    pub sweep: &'s Sweep,
    pub names: Names<'s>,
    /// For each axis, its values as numbers and whether they are durations, if they are either.
    pub numbers: Vec<Option<(Vec<f64>, bool)>>,
    /// The axes that have more than one value.
    pub varying: Vec<usize>,
}

impl<'s> Labels<'s> {
    pub fn new(sweep: &'s Sweep, names: Names<'s>) -> Self {
        let axes = 0..sweep.axes.len();
        let numbers = axes.clone().map(|axis| sweep.numbers(axis)).collect();
        Self { sweep, names, numbers, varying: axes.filter(|&axis| sweep.axes[axis].1.len() > 1).collect() }
    }

    pub fn path(&self, axis: usize) -> &str {
        &self.sweep.axes[axis].0
    }

    pub fn value_count(&self, axis: usize) -> usize {
        self.sweep.axes[axis].1.len()
    }

    /// The varying axes but for these.
    pub fn other_than(&self, axes: &[usize]) -> Vec<usize> {
        self.varying.iter().copied().filter(|axis| !axes.contains(axis)).collect()
    }

    /// Whether an axis chooses who competes, and not under which conditions.
    pub fn is_of_algorithms(&self, axis: usize) -> bool {
        let path = self.path(axis);
        path == VARIANT || path.ends_with(".algorithm") || path.ends_with(".algorithm.type")
    }

    pub fn value(&self, combination: usize, axis: usize) -> String {
        let (_, values) = &self.sweep.axes[axis];
        Names::value(&values[self.sweep.choices(combination)[axis]])
    }

    /// A combination's values on these axes. Each has its path, unless it names an algorithm that no other axis does.
    pub fn of(&self, combination: usize, axes: &[usize]) -> String {
        let of_algorithms =
            self.varying.iter().filter(|&&axis| self.is_of_algorithms(axis) && self.path(axis) != VARIANT);
        let are_algorithms_plain = of_algorithms.count() == 1;
        let part = |&axis: &usize| {
            let value = self.value(combination, axis);
            let is_name = if self.path(axis) == VARIANT {
                !value.starts_with(|letter: char| letter.is_ascii_digit())
            } else {
                self.is_of_algorithms(axis) && are_algorithms_plain
            };
            if is_name { value } else { format!("{} {value}", self.names.short(self.path(axis))) }
        };
        axes.iter().map(part).collect::<Vec<_>>().join(", ")
    }

    pub fn whole(&self, combination: usize) -> String {
        self.of(combination, &self.varying)
    }

    /// Those of the columns that say which combination a row is of.
    pub fn headings(&self, axes: &[usize]) -> Vec<String> {
        axes.iter().map(|&axis| self.names.title(self.path(axis), false)).collect()
    }

    pub fn cells(&self, combination: usize, axes: &[usize]) -> Vec<TableCell> {
        axes.iter().map(|&axis| self.value(combination, axis).into()).collect()
    }
}
