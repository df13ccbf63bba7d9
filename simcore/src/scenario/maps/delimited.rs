//! Rows of fields, with whichever separator the file uses.

use std::io::{Cursor, SeekFrom};

use csv::{Position, Reader, ReaderBuilder, StringRecord};

use super::Source;
use crate::scenario::document::FileError;

/// How many lines decide the separator.
const SAMPLE: usize = 200;
/// A row that begins with one of these is no comment.
const SPREADSHEET_ERRORS: [&str; 7] = ["#N/A", "#DIV/0!", "#REF!", "#VALUE!", "#NAME?", "#NUM!", "#NULL!"];

pub(super) struct Row {
    /// Where it begins in the file.
    pub offset: usize,
    record: StringRecord,
    is_spaced: bool,
    /// Whether it begins with a comment mark that heads no column.
    has_leading_comment_mark: bool,
}

impl Row {
    pub fn fields(&self) -> impl Iterator<Item = &str> + Clone {
        let parts =
            self.record.iter().flat_map(|field| field.split(|letter| self.is_spaced && letter == '\t'));
        parts.map(str::trim).filter(|field| !(self.is_spaced && field.is_empty()))
    }

    /// Empty if the row is shorter.
    pub fn field(&self, column: usize) -> &str {
        self.fields().nth(column).unwrap_or_default()
    }

    pub fn is_comment(&self) -> bool {
        is_comment(self.field(0))
    }

    /// Takes it as the header of rows with so many values. In `# x y`, the mark heads a column only if they have three.
    pub fn align_as_header(&mut self, width: usize) {
        let has_mark = self.is_spaced && ["#", "%"].contains(&self.field(0));
        self.has_leading_comment_mark = has_mark && self.fields().count() > width;
    }

    /// The first column that is headed by one of these words, in any case and with any unit after it.
    pub fn column(&self, words: &[&str]) -> Option<usize> {
        self.fields().skip(usize::from(self.has_leading_comment_mark)).position(|field| {
            let heading = field.trim_start_matches(['#', '%', ' ']);
            let word = heading.split(['(', '[']).next().unwrap_or_default().trim();
            words.iter().any(|known| word.eq_ignore_ascii_case(known) || heading.eq_ignore_ascii_case(known))
        })
    }

    /// If a quotation mark in a comment has taken in further lines, leaves out all from that mark on.
    fn cut_quote_in_comment(&mut self) -> bool {
        let quoted = self.record.iter().position(|field| field.contains(['\n', '\r'])).unwrap_or(0);
        // Only among spaces can a comment follow the values. Elsewhere, `#` may begin a colour.
        let leading = if self.is_spaced { quoted } else { quoted.min(1) };
        let is_in_comment = self.record.iter().take(leading).any(|field| is_comment(field.trim_start()));
        if is_in_comment {
            self.record.truncate(quoted);
        }
        is_in_comment
    }
}

fn is_comment(line: &str) -> bool {
    line.starts_with(['#', '%']) && !SPREADSHEET_ERRORS.iter().any(|error| line.starts_with(error))
}

/// A comment follows two values, so `Room # 1` has none.
fn without_comment(line: &str) -> &str {
    let values = line.split(" # ").next().unwrap_or(line);
    if values.split_whitespace().nth(1).is_some() { values } else { line }
}

impl Source {
    /// The lines that hold values, without a comment after those.
    pub(super) fn value_lines(&self) -> impl Iterator<Item = &str> {
        // NetworkX writes an edge's attributes as a dictionary.
        let lines = self.lines().filter_map(|(_, line)| line.split('{').next());
        lines.filter(|line| !is_comment(line)).map(without_comment)
    }

    pub(super) fn sample(&self) -> Vec<&str> {
        self.value_lines().take(SAMPLE).collect()
    }

    /// The first of tab, semicolon, comma and bar that at least half of the lines hold, or else a space.
    pub(super) fn separator(&self) -> u8 {
        let sample = self.sample();
        let is_common = |&mark: &u8| {
            let holding = sample.iter().filter(|line| line.as_bytes().contains(&mark)).count();
            2 * holding >= sample.len()
        };
        b"\t;,|".iter().copied().find(is_common).unwrap_or(b' ')
    }

    /// The rows in which any field is filled.
    pub(super) fn rows(&self) -> impl Iterator<Item = Result<Row, FileError>> {
        self.rows_split_at(self.separator())
    }

    /// With a space as the separator, any run of spaces and tabs is one.
    pub(super) fn rows_split_at(&self, separator: u8) -> impl Iterator<Item = Result<Row, FileError>> {
        let mut reader = ReaderBuilder::new()
            .delimiter(separator)
            .has_headers(false)
            .flexible(true)
            .from_reader(Cursor::new(self.text.as_str()));
        let rows = std::iter::from_fn(move || self.next_row(&mut reader, separator == b' ').transpose());
        rows.filter(|row| row.iter().all(|row| row.fields().any(|field| !field.is_empty())))
    }

    fn next_row(&self, reader: &mut Reader<Cursor<&str>>, is_spaced: bool) -> Result<Option<Row>, FileError> {
        let mut record = StringRecord::new();
        let start = reader.position().byte() as usize;
        if !reader.read_record(&mut record).map_err(|error| self.mistake_at(start, error))? {
            return Ok(None);
        }
        let written = self.text[start..reader.position().byte() as usize].trim();
        let mut row =
            Row { offset: self.offset_of(written), record, is_spaced, has_leading_comment_mark: false };
        let Some(line_length) = written.find(['\n', '\r']) else { return Ok(Some(row)) };
        if row.cut_quote_in_comment() {
            let line_end = (row.offset + line_length) as u64;
            let sought =
                reader.seek_raw(SeekFrom::Start(line_end), Position::new().set_byte(line_end).clone());
            sought.map_err(|error| self.mistake_at(row.offset, error))?;
        } else if written.matches('"').count() % 2 == 1 {
            return Err(self.mistake_at(row.offset, "a quote that opens in this line is never closed"));
        }
        Ok(Some(row))
    }
}
