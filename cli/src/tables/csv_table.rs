//! One table as a CSV file.

use std::fmt::Write;
use std::fs::File;
use std::path::PathBuf;

use simcore::Name;

use crate::failure::Failure;

#[derive(Clone, Copy)]
pub enum Cell<'a> {
    Empty,
    Count(u64),
    Number(f64),
    Flag(bool),
    Text(&'a str),
    Name(&'a Name),
}

pub struct CsvTable {
    path: PathBuf,
    writer: csv::Writer<File>,
    field: String,
}

impl CsvTable {
    pub fn create(path: PathBuf, header: &[String]) -> Result<Self, Failure> {
        let writer = csv::WriterBuilder::new()
            .buffer_capacity(1 << 16)
            .from_path(&path)
            .map_err(Failure::writing(&path))?;
        let mut table = Self { path, writer, field: String::new() };
        table.add(header.iter().map(|name| Cell::Text(name)))?;
        Ok(table)
    }

    pub fn add<'a>(&mut self, mut row: impl Iterator<Item = Cell<'a>>) -> Result<(), Failure> {
        let written = row.try_for_each(|cell| self.write_cell(cell));
        written.and_then(|()| self.writer.write_record(None::<&[u8]>)).map_err(Failure::writing(&self.path))
    }

    fn write_cell(&mut self, cell: Cell) -> csv::Result<()> {
        self.field.clear();
        match cell {
            Cell::Empty => {}
            Cell::Count(count) => self.field += itoa::Buffer::new().format(count),
            // The shortest digits that read back as the same number.
            Cell::Number(number) => self.field += zmij::Buffer::new().format(number),
            Cell::Flag(flag) => self.field += if flag { "true" } else { "false" },
            Cell::Text(text) => self.field += text,
            Cell::Name(name) => write!(self.field, "{name}").expect("writing to a string cannot fail"),
        }
        // A spreadsheet would run such a text as a formula.
        if matches!(cell, Cell::Text(_) | Cell::Name(_))
            && self.field.starts_with(['=', '+', '-', '@', '\t', '\r'])
        {
            self.field.insert(0, '\'');
        }
        self.writer.write_field(&self.field)
    }

    pub fn close(mut self) -> Result<(), Failure> {
        self.writer.flush().map_err(Failure::writing(&self.path))
    }
}
