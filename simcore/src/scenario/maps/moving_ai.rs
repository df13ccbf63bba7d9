//! The grid maps of the MovingAI benchmarks.

use std::path::Path;

use super::{Findings, Source, check_cell_count};
use crate::diagnostics::quoted;
use crate::scenario::document::FileError;
use crate::space::OccupancyMap;

/// Ground, swamp, and the emitters of the League of Robot Runners.
const FREE: &[u8] = b".GSE";
/// Out of bounds, trees and water.
const WALLS: &[u8] = b"@OTW";

pub(crate) fn read_moving_ai_map(path: &Path, findings: &mut Findings) -> Result<OccupancyMap, FileError> {
    let source = Source::read(path, findings)?;
    let mut lines = source.lines();
    let [columns, rows] = read_header(&source, &mut lines)?;
    let mut cells = Vec::new();
    for (offset, line) in lines {
        let is_known = |cell: u8| [FREE, WALLS].iter().any(|kind| kind.contains(&cell.to_ascii_uppercase()));
        if let Some(column) = line.bytes().position(|cell| !is_known(cell)) {
            let found = quoted(&line[column..line.ceil_char_boundary(column + 1)]);
            let problem = format!(
                "{found} is no terrain; `.`, `G`, `S` and `E` are free, and `@`, `O`, `T` and `W` are walls"
            );
            return Err(source.mistake_at(offset + column, problem));
        }
        if line.len() != columns {
            return Err(source.mistake_at(
                offset,
                format!("this row has {} cells, and the `width` is {columns}", line.len()),
            ));
        }
        if cells.len() == rows {
            return Err(
                source.mistake_at(offset, format!("this row is one more than the `height` of {rows}"))
            );
        }
        cells.push(line.as_bytes());
    }
    if cells.len() < rows {
        return Err(
            source.mistake(format_args!("it ends after {} rows, and the `height` is {rows}", cells.len()))
        );
    }
    Ok(OccupancyMap::new(columns, rows, |column, row| {
        WALLS.contains(&cells[rows - 1 - row][column].to_ascii_uppercase())
    }))
}

/// The width and the height. It takes the lines up to `map`.
fn read_header<'s>(
    source: &Source,
    lines: &mut impl Iterator<Item = (usize, &'s str)>,
) -> Result<[usize; 2], FileError> {
    let mut size = [None; 2];
    for (offset, line) in lines {
        let (key, value) = line.split_once([' ', '\t', ':', '=']).unwrap_or((line, ""));
        let value = value.trim_start_matches([' ', '\t', ':', '=']);
        if let Some(axis) = ["width", "height"].iter().position(|known| key.eq_ignore_ascii_case(known)) {
            let problem = || format!("expected a whole number as the `{key}`, found {}", quoted(value));
            size[axis] = Some(value.parse::<u64>().map_err(|_| source.mistake_at(offset, problem()))?);
        } else if key.eq_ignore_ascii_case("map") && value.is_empty() {
            let [Some(columns), Some(rows)] = size else {
                return Err(source.mistake_at(offset, "expected a `height` and a `width` above this line"));
            };
            check_cell_count(columns, rows).map_err(|problem| source.mistake(problem))?;
            return Ok([columns as usize, rows as usize]);
        }
    }
    Err(source
        .mistake("it is no MovingAI map, which begins with lines for `type`, `height`, `width` and `map`"))
}
