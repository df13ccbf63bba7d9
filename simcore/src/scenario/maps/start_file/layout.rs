//! Finds the first start of a table, and the columns that hold its values.

use crate::scenario::document::FileError;
use crate::scenario::maps::delimited::Row;
use crate::scenario::maps::numbers::Numbers;
use crate::scenario::maps::{Findings, Source};
use crate::scenario::places::Units;

/// A header is looked for among this many rows.
const TOP: usize = 20;

/// The words that may head each axis. Messages use the first.
type Axes = [&'static [&'static str]; 3];
const PLAIN: Axes = [&["x"], &["y"], &["z"]];
const GEOGRAPHIC: Axes = [&["longitude", "lon", "lng", "long"], &["latitude", "lat"], &["z"]];

pub(super) struct Layout {
    pub words: Axes,
    pub axes: [Option<usize>; 3],
    pub goal_axes: [Option<usize>; 3],
    pub name: Option<usize>,
}

impl Layout {
    pub fn is_geographic(&self) -> bool {
        self.words == GEOGRAPHIC
    }

    fn of(words: Axes, column: impl Fn(&str) -> Option<usize>) -> Option<Self> {
        let axes = words.map(|own| own.iter().find_map(|word| column(word)));
        let goal = |word| ["_", " ", "-", ""].iter().find_map(|joint| column(&format!("goal{joint}{word}")));
        (axes[0].is_some() && axes[1].is_some()).then(|| Self {
            words,
            axes,
            goal_axes: words.map(|own| own.iter().find_map(goal)),
            name: column("name"),
        })
    }
}

/// How many rows lie above the first start, and where its values are.
pub(super) fn find_layout(
    source: &Source,
    columns: &[String],
    units: Option<Units>,
    findings: &mut Findings,
) -> Result<(usize, Layout), FileError> {
    let mut top: Vec<Row> = source.rows().take(TOP).collect::<Result<_, _>>()?;
    let width = top.iter().rfind(|row| !row.is_comment()).map_or(0, |row| row.fields().count());
    top.iter_mut().for_each(|row| row.align_as_header(width));
    // Of a file that has both kinds of column, the first is read.
    let kinds: &[Axes] = match units {
        None => &[PLAIN, GEOGRAPHIC],
        Some(Units::Degrees) => &[GEOGRAPHIC, PLAIN],
        Some(_) => &[PLAIN],
    };
    let header = kinds.iter().find_map(|&words| {
        let layout_in =
            |(row, above): (&Row, usize)| Some((above, Layout::of(words, |word| row.column(&[word]))?));
        top.iter().zip(1..).find_map(layout_in)
    });
    let wanted = if kinds.len() > 1 { "`x` and `y`, or `longitude` and `latitude`" } else { "`x` and `y`" };
    if columns.is_empty() {
        let (above, layout) = header.ok_or_else(|| {
            let problem = format!(
                "no header here names {wanted}; add one, or name the leading columns in the scenario, as in `columns: [name, x, y]`"
            );
            source.mistake_at(top.first().map_or(0, |row| row.offset), problem)
        })?;
        let header = &top[above - 1];
        let is_twice =
            |word: &&&str| header.fields().filter(|field| field.eq_ignore_ascii_case(word)).count() > 1;
        if let Some(twice) = layout.words.into_iter().flatten().find(is_twice) {
            return Err(source.mistake_at(header.offset, format!("two columns are headed `{twice}`")));
        }
        return Ok((above, layout));
    }
    let column = |word: &str| columns.iter().position(|column| column.trim().eq_ignore_ascii_case(word));
    let layout = kinds.iter().find_map(|&words| Layout::of(words, column));
    let layout =
        layout.ok_or_else(|| source.mistake(format!("the scenario's `columns` must name {wanted}")))?;
    let is_number = |row: &Row, column: usize| Numbers::default().read(row.field(column), 0).is_ok();
    let headings = top
        .iter()
        .take_while(|row| !layout.axes.iter().flatten().any(|&column| is_number(row, column)))
        .count();
    if header.is_none() && headings < top.len() {
        let doubtful = top[..headings].iter().filter(|row| !row.is_comment());
        findings
            .warnings
            .extend(doubtful.map(|row| source.warning_at(row.offset, "this line is taken for a heading")));
    }
    Ok((if headings < top.len() { headings } else { 0 }, layout))
}
