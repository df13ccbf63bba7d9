//! One Parquet file.

use std::fs::File;
use std::io::{self, Write};
use std::sync::Arc;

use parquet::basic::{Compression, ConvertedType, Repetition, Type as Physical};
use parquet::column::writer::ColumnWriter;
use parquet::data_type::ByteArray;
use parquet::errors::ParquetError;
use parquet::file::properties::WriterProperties;
use parquet::file::writer::SerializedFileWriter;
use parquet::schema::types::Type;

use super::{Cell, Column, Holds};

/// Rows wait in memory until they hold this many cells.
const CELLS_PER_GROUP: usize = 1 << 20;

/// A column's waiting values, in the list for its type.
#[derive(Default)]
struct Waiting {
    is_set: Vec<i16>,
    counts: Vec<i64>,
    numbers: Vec<f64>,
    flags: Vec<bool>,
    text: Vec<u8>,
    text_ends: Vec<usize>,
}

pub struct ParquetTable {
    writer: SerializedFileWriter<File>,
    waiting: Vec<Waiting>,
}

impl ParquetTable {
    pub fn new(file: File, columns: &[Column]) -> io::Result<Self> {
        let mut properties = WriterProperties::builder().set_compression(Compression::SNAPPY);
        let mut fields = Vec::new();
        for (name, holds) in columns {
            let (physical, meaning) = match holds {
                Holds::Count => (Physical::INT64, ConvertedType::NONE),
                Holds::Number => (Physical::DOUBLE, ConvertedType::NONE),
                Holds::Flag => (Physical::BOOLEAN, ConvertedType::NONE),
                Holds::Text => (Physical::BYTE_ARRAY, ConvertedType::UTF8),
            };
            // Places and speeds hardly ever repeat.
            properties =
                properties.set_column_dictionary_enabled(vec![name.clone()].into(), *holds != Holds::Number);
            let field = Type::primitive_type_builder(name, physical).with_converted_type(meaning);
            fields.push(Arc::new(field.with_repetition(Repetition::OPTIONAL).build()?));
        }
        let schema = Type::group_type_builder("table").with_fields(fields).build()?;
        let writer = SerializedFileWriter::new(file, schema.into(), properties.build().into())?;
        Ok(Self { writer, waiting: columns.iter().map(|_| Waiting::default()).collect() })
    }

    pub fn add<'a>(&mut self, row: impl Iterator<Item = Cell<'a>>) -> io::Result<()> {
        for (column, cell) in self.waiting.iter_mut().zip(row) {
            column.is_set.push((!matches!(cell, Cell::Empty)).into());
            match cell {
                Cell::Empty => {}
                Cell::Count(count) => column.counts.push(count.cast_signed()),
                Cell::Number(number) => column.numbers.push(number),
                Cell::Flag(flag) => column.flags.push(flag),
                Cell::Text(text) => column.text.extend_from_slice(text.as_bytes()),
                Cell::Name(name) => write!(column.text, "{name}")?,
            }
            column
                .text_ends
                .extend(matches!(cell, Cell::Text(_) | Cell::Name(_)).then_some(column.text.len()));
        }
        if self.waiting[0].is_set.len() * self.waiting.len() >= CELLS_PER_GROUP {
            self.write_group()?;
        }
        Ok(())
    }

    fn write_group(&mut self) -> Result<(), ParquetError> {
        let mut group = self.writer.next_row_group()?;
        for Waiting { is_set, counts, numbers, flags, text, text_ends } in
            self.waiting.iter_mut().map(std::mem::take)
        {
            let (Some(mut column), is_set) = (group.next_column()?, Some(&is_set[..])) else { break };
            match column.untyped() {
                ColumnWriter::Int64ColumnWriter(writer) => writer.write_batch(&counts, is_set, None),
                ColumnWriter::DoubleColumnWriter(writer) => writer.write_batch(&numbers, is_set, None),
                ColumnWriter::BoolColumnWriter(writer) => writer.write_batch(&flags, is_set, None),
                ColumnWriter::ByteArrayColumnWriter(writer) => {
                    let (all, starts) = (ByteArray::from(text), [&0].into_iter().chain(&text_ends));
                    let texts: Vec<_> =
                        starts.zip(&text_ends).map(|(&start, end)| all.slice(start, end - start)).collect();
                    writer.write_batch(&texts, is_set, None)
                }
                _ => unreachable!("the schema has no other type"),
            }?;
            column.close()?;
        }
        group.close().map(drop)
    }

    pub fn bytes_written(&self) -> usize {
        self.writer.bytes_written()
    }

    pub fn close(mut self) -> io::Result<()> {
        if !self.waiting[0].is_set.is_empty() {
            self.write_group()?;
        }
        Ok(self.writer.close().map(drop)?)
    }
}
