//! The banner and the size line of a sparse matrix in Matrix Market's format.

use super::table::Table;
use crate::scenario::document::FileError;
use crate::scenario::maps::Source;
use crate::scenario::maps::delimited::Row;

pub(super) struct Banner {
    /// Then the file lists only one of each entry and its mirror image.
    pub is_symmetric: bool,
}

impl Banner {
    /// The format has two `%`, and Network Repository often one.
    pub fn read(source: &Source) -> Result<Option<Self>, FileError> {
        let Some((offset, line)) = source.lines().next() else { return Ok(None) };
        let line = line[..line.floor_char_boundary(200)].to_lowercase();
        if !(line.starts_with('%') && line.trim_start_matches(['%', ' ']).starts_with("matrixmarket")) {
            return Ok(None);
        }
        if line.contains("array") {
            let problem =
                "this matrix is a dense `array`; save it as a sparse one, in the `coordinate` format";
            return Err(source.mistake_at(offset, problem));
        }
        Ok(Some(Self { is_symmetric: line.contains("symmetric") || line.contains("hermitian") }))
    }

    /// Whether the first row is the size line, which some files have made a comment.
    pub fn has_size_line(&self, table: &Table, first: &Row, warnings: &mut Vec<String>) -> bool {
        let numbers: Option<Vec<u64>> = first.fields().map(|field| field.parse().ok()).collect();
        let Some(&[rows, columns, entries]) = numbers.as_deref() else { return false };
        let found = table.lines().skip(1).count() as u64;
        let doubt = if entries != found {
            format!("this line is taken for the size, which gives {entries} entries, but {found} follow")
        } else if rows != columns {
            "the matrix is not square, yet a row and a column with the same number are one node".into()
        } else {
            return true;
        };
        warnings.push(table.source.warning_at(first.offset, doubt + "; `skip` settles it"));
        true
    }
}
