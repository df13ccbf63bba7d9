//! Tables with typed columns, in either format.

mod csv_table;
mod parquet_parts;
mod parquet_table;
mod reader;

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use clap::ValueEnum;
use serde::{Deserialize, Serialize};
use simcore::Name;
use simcore::internal::write_atomically;

use crate::failure::Failure;
use csv_table::CsvTable;
use parquet_parts::ParquetParts;
use parquet_table::ParquetTable;
pub use reader::{Record, TableReader};

#[derive(Clone, Copy, Default, PartialEq, ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Format {
    #[default]
    Csv,
    Parquet,
}

impl Format {
    pub fn path(self, folder: &Path, table: &str) -> PathBuf {
        folder.join(table).with_extension(if self == Self::Csv { "csv" } else { "parquet" })
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Holds {
    Count,
    Number,
    Flag,
    Text,
    /// Texts that seldom repeat.
    Name,
}

pub type Column = (String, Holds);

/// Columns that all hold one type.
pub fn columns<N: ToString>(holds: Holds, names: impl IntoIterator<Item = N>) -> Vec<Column> {
    names.into_iter().map(|name| (name.to_string(), holds)).collect()
}

#[derive(Clone, Copy)]
pub enum Cell<'a> {
    Empty,
    Count(u64),
    Number(f64),
    Flag(bool),
    Text(&'a str),
    Name(&'a Name),
}

impl From<Option<f64>> for Cell<'_> {
    fn from(number: Option<f64>) -> Self {
        number.map_or(Self::Empty, Self::Number)
    }
}

/// Appends a name as it displays, several times faster.
#[inline]
fn spell(name: &Name, text: &mut String) {
    let (stem, number) = name.parts();
    *text += stem;
    if let Some(number) = number {
        text.push('-');
        *text += itoa::Buffer::new().format(number);
    }
}

enum Writer {
    Csv(Box<CsvTable>),
    Parquet(Box<ParquetTable>),
    Parts(ParquetParts),
}

pub struct Table {
    path: PathBuf,
    width: usize,
    writer: Writer,
}

impl Table {
    /// A table that grows during a run. It goes on from a mark, or with 0 begins afresh.
    pub fn stream(
        folder: &Path,
        name: &str,
        format: Format,
        columns: Vec<Column>,
        mark: u64,
    ) -> Result<Self, Failure> {
        let (path, width) = (format.path(folder, name), columns.len());
        let writer = match format {
            Format::Csv => CsvTable::reopen(&path, &columns, mark).map(|table| Writer::Csv(table.into())),
            Format::Parquet => ParquetParts::reopen(&path, columns, mark).map(Writer::Parts),
        };
        let writer = writer.map_err(Failure::writing(&path))?;
        Ok(Self { path, width, writer })
    }

    /// Whether a streamed table still holds all that it held at a mark.
    pub fn reaches(folder: &Path, name: &str, format: Format, mark: u64) -> bool {
        let path = format.path(folder, name);
        match format {
            Format::Csv => path.metadata().is_ok_and(|file| file.len() >= mark),
            Format::Parquet => (0..mark).all(|part| parquet_parts::part_path(&path, part).is_file()),
        }
    }

    /// Writes one file, whole or not at all.
    pub fn replace(
        folder: &Path,
        name: &str,
        format: Format,
        columns: Vec<Column>,
        fill: impl FnOnce(&mut Self) -> Result<(), Failure>,
    ) -> Result<(), Failure> {
        let path = format.path(folder, name);
        let written = write_atomically(&path, |file: &mut File| {
            let writer = match format {
                Format::Csv => Writer::Csv(CsvTable::new(file.try_clone()?, &columns)?.into()),
                Format::Parquet => Writer::Parquet(ParquetTable::new(file.try_clone()?, &columns)?.into()),
            };
            let mut table = Self { path: path.clone(), width: columns.len(), writer };
            fill(&mut table).and_then(|()| table.close())
        });
        written.map_err(|failure| {
            if let Failure::System(error) = failure { Failure::writing(&path)(error) } else { failure }
        })
    }

    pub fn add<'a>(&mut self, row: impl IntoIterator<Item = Cell<'a>>) -> Result<(), Failure> {
        let row: Vec<Cell> = row.into_iter().collect();
        self.add_rows(1, |_, column| row[column])
    }

    /// Adds rows, given the cell of each row and column.
    pub fn add_rows<'a>(
        &mut self,
        rows: usize,
        cell: impl Fn(usize, usize) -> Cell<'a>,
    ) -> Result<(), Failure> {
        let added = match &mut self.writer {
            Writer::Csv(table) => {
                (0..rows).try_for_each(|row| table.add((0..self.width).map(|column| cell(row, column))))
            }
            Writer::Parquet(table) => table.add(rows, cell),
            Writer::Parts(parts) => parts.add(rows, cell),
        };
        added.map_err(Failure::writing(&self.path))
    }

    /// Puts all rows so far on the disk, and returns a mark to go on from.
    pub fn mark(&mut self) -> Result<u64, Failure> {
        let mark = match &mut self.writer {
            Writer::Csv(table) => table.mark(),
            Writer::Parts(parts) => parts.mark(),
            Writer::Parquet(_) => Err(io::ErrorKind::Unsupported.into()),
        };
        mark.map_err(Failure::writing(&self.path))
    }

    pub fn close(self) -> Result<(), Failure> {
        let closed = match self.writer {
            Writer::Csv(table) => table.close(),
            Writer::Parquet(table) => table.close(),
            Writer::Parts(parts) => parts.close(),
        };
        closed.map_err(Failure::writing(&self.path))
    }
}
