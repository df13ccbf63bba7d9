//! The columns of a table with a row for each run.

use super::execution::{COUNTS, RunResult};
use crate::tables::ColumnType::{Count, Flag, Number, Text};
use crate::tables::{Cell, Column, columns};

pub struct RunColumns {
    pub all: Vec<Column>,
    pub metrics: Vec<String>,
}

impl RunColumns {
    /// `leading` are those that tell one setting from another.
    pub fn new(leading: Vec<Column>, metrics: Vec<String>) -> Self {
        let fixed = [
            leading,
            columns(Count, ["seed"]),
            columns(Text, ["status", "error", "stopped_by"]),
            columns(Flag, ["met"]),
            columns(Number, ["met_s", "time_s"]),
            columns(Text, ["digest"]),
            columns(Count, COUNTS),
        ]
        .concat();
        let heading = |name: &String| {
            let is_taken = fixed.iter().any(|(taken, _)| taken == name);
            if is_taken { format!("metrics.{name}") } else { name.clone() }
        };
        let of_metrics = columns(Number, metrics.iter().map(heading));
        Self { all: [fixed, of_metrics].concat(), metrics }
    }

    /// The headings of the counts and the metrics.
    pub fn measures(&self) -> Vec<String> {
        let first = self.all.len() - self.metrics.len() - COUNTS.len();
        self.all[first..].iter().map(|(heading, _)| heading.clone()).collect()
    }

    pub fn row<'a>(&self, mut row: Vec<Cell<'a>>, seed: u64, outcome: &'a RunResult) -> Vec<Cell<'a>> {
        row.push(Cell::Count(seed));
        match outcome {
            Err(error) => row.extend([Cell::Text("failed"), Cell::Text(error)]),
            Ok(outcome) => {
                row.extend([
                    Cell::Text("ok"),
                    Cell::Empty,
                    Cell::Text(&outcome.stopped_by),
                    outcome.met.map_or(Cell::Empty, Cell::Flag),
                    outcome.met_s.into(),
                    Cell::Number(outcome.time_s),
                    Cell::Text(&outcome.digest),
                ]);
                row.extend(outcome.counts.map(Cell::Count));
                row.extend(self.metrics.iter().map(|name| Cell::from(outcome.metric(name))));
            }
        }
        row.resize(self.all.len(), Cell::Empty);
        row
    }
}
