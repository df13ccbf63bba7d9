//! Tables of agents' starts.

use std::path::Path;

use super::delimited::{Row, is_comment};
use super::{Findings, Source};
use crate::diagnostics::quoted;
use crate::scenario::document::FileError;
use crate::space::Space;
use crate::values::Vec3;

/// A header is looked for among this many rows.
const TOP: usize = 20;
const DOUBTFUL_COMMA: &str =
    "a comma before three digits may mark decimals or thousands; write numbers with a decimal point";
const AXES: [&str; 3] = ["x", "y", "z"];

pub(crate) struct StartFile {
    pub(super) source: Source,
    pub places: Vec<Vec3>,
    /// Both are empty if the file has no such columns.
    pub names: Vec<String>,
    pub goals: Vec<Option<Vec3>>,
    pub(super) offsets: Vec<usize>,
}

struct Layout {
    axes: [Option<usize>; 3],
    goal_axes: [Option<usize>; 3],
    name: Option<usize>,
}

impl Layout {
    fn of(column: impl Fn(&str) -> Option<usize>) -> Option<Self> {
        let axes = AXES.map(&column);
        let goal_axis =
            |axis| ["_", " ", "-", ""].iter().find_map(|joint| column(&format!("goal{joint}{axis}")));
        (axes[0].is_some() && axes[1].is_some()).then(|| Self {
            axes,
            goal_axes: AXES.map(goal_axis),
            name: column("name"),
        })
    }
}

/// `columns` names the leading columns; if it is empty, the file's header does.
pub(crate) fn read_start_file(
    path: &Path,
    columns: &[String],
    space: &dyn Space,
    findings: &mut Findings,
) -> Result<StartFile, FileError> {
    let source = Source::read(path, findings)?;
    let top: Vec<Row> = source.rows().take(TOP).collect::<Result<_, _>>()?;
    let (skipped, layout) = find_layout(&source, &top, columns, findings)?;
    let mut places = Vec::new();
    let mut names = Vec::new();
    let mut goals = Goals::default();
    let mut offsets = Vec::new();
    let mut numbers = Numbers::default();
    for row in source.rows().skip(skipped) {
        let row = row?;
        let mut place = Vec3::ZERO;
        if is_comment(row.field(0)) && layout.name != Some(0) || row.field(0).starts_with("# ") {
            continue;
        }
        for (axis, column) in
            layout.axes.into_iter().enumerate().filter_map(|(axis, column)| Some((axis, column?)))
        {
            let mistake = |problem| source.mistake_at(row.offset, format!("`{}`: {problem}", AXES[axis]));
            place[axis] = numbers.read(row.field(column), row.offset).map_err(mistake)?;
        }
        places.push(place);
        if layout.goal_axes.iter().any(Option::is_some) {
            goals.add(&row, layout.goal_axes, place);
        }
        names.extend(layout.name.map(|column| row.field(column).to_owned()));
        offsets.push(row.offset);
    }
    if let Some(offset) = numbers.doubtful_comma().filter(|_| source.separator() != b';') {
        return Err(source.mistake_at(offset, DOUBTFUL_COMMA));
    }
    if names.last().is_some_and(|name| ["total", "sum", "mean", "average"].contains(&&*name.to_lowercase())) {
        findings.warnings.push(source.warning_at(
            offsets[offsets.len() - 1],
            "this row looks like a total, and is taken for an agent",
        ));
    }
    if places.is_empty() {
        return Err(source.mistake("it lists no start"));
    }
    let (goals, doubt) = goals.finish(source.separator(), space);
    findings.warnings.extend(doubt.map(|(offset, doubt)| source.warning_at(offset, doubt)));
    Ok(StartFile { source, places, names, goals, offsets })
}

/// A file whose goals no algorithm reads must run whatever they are, so a bad one is only left out, with a warning.
#[derive(Default)]
struct Goals {
    /// With the offset of each one's row.
    read: Vec<(usize, Result<Option<Vec3>, String>)>,
    numbers: Numbers,
}

impl Goals {
    fn add(&mut self, row: &Row, columns: [Option<usize>; 3], start: Vec3) {
        let fields = columns.map(|column| column.map_or("", |column| row.field(column)));
        let mut read = || {
            let mut goal = start;
            for axis in (0..3).filter(|&axis| axis < 2 || columns[axis].is_some()) {
                let number = self.numbers.read(fields[axis], row.offset);
                goal[axis] = number.map_err(|problem| format!("`goal_{}`: {problem}", AXES[axis]))?;
            }
            Ok(Some(goal))
        };
        let goal = if fields.iter().all(|field| field.is_empty()) { Ok(None) } else { read() };
        self.read.push((row.offset, goal));
    }

    /// The goals, and the first doubt about them with its offset.
    fn finish(self, separator: u8, space: &dyn Space) -> (Vec<Option<Vec3>>, Option<(usize, String)>) {
        if let Some(offset) = self.numbers.doubtful_comma().filter(|_| separator != b';') {
            return (
                Vec::new(),
                Some((offset, format!("{DOUBTFUL_COMMA}; no goal is taken from this file"))),
            );
        }
        let doubt = self.read.iter().find_map(|(offset, goal)| match goal {
            Err(problem) => Some((*offset, format!("{problem}; this start has no goal"))),
            Ok(Some(goal)) if !space.is_free(*goal) => {
                Some((*offset, "this goal is inside a wall or outside the space".into()))
            }
            Ok(_) => None,
        });
        (self.read.into_iter().map(|(_, goal)| goal.ok().flatten()).collect(), doubt)
    }
}

impl StartFile {
    /// A mistake in the start with this index.
    pub fn mistake(&self, index: usize, problem: &str) -> FileError {
        self.source.mistake_at(self.offsets[index], problem)
    }
}

/// How many rows lie above the first start, and where its values are.
fn find_layout(
    source: &Source,
    top: &[Row],
    columns: &[String],
    findings: &mut Findings,
) -> Result<(usize, Layout), FileError> {
    let header =
        top.iter().zip(1..).find_map(|(row, above)| Some((above, Layout::of(|word| row.column(&[word]))?)));
    if columns.is_empty() {
        if let Some((above, _)) = header
            && let Some(twice) = AXES.iter().find(|axis| {
                top[above - 1].fields().filter(|field| field.eq_ignore_ascii_case(axis)).count() > 1
            })
        {
            return Err(source.mistake_at(top[above - 1].offset, format!("two columns are headed `{twice}`")));
        }
        return header.ok_or_else(|| {
            let problem = "no header here names `x` and `y`; add one, or name the leading columns in the scenario, as in `columns: [name, x, y]`";
            source.mistake_at(top.first().map_or(0, |row| row.offset), problem)
        });
    }
    let layout =
        Layout::of(|word| columns.iter().position(|column| column.trim().eq_ignore_ascii_case(word)));
    let layout = layout.ok_or_else(|| source.mistake("the scenario's `columns` must name `x` and `y`"))?;
    let is_number = |row: &Row, column: usize| Numbers::default().read(row.field(column), 0).is_ok();
    let headings = top
        .iter()
        .take_while(|row| !layout.axes.iter().flatten().any(|&column| is_number(row, column)))
        .count();
    if header.is_none() && headings < top.len() {
        let doubtful = top[..headings].iter().filter(|row| !is_comment(row.field(0)));
        findings
            .warnings
            .extend(doubtful.map(|row| source.warning_at(row.offset, "this line is taken for a heading")));
    }
    Ok((if headings < top.len() { headings } else { 0 }, layout))
}

/// Reads one file's numbers, which keep to a decimal point or to a decimal comma.
#[derive(Default)]
struct Numbers {
    mark: Option<char>,
    first_comma: Option<usize>,
    has_sure_comma: bool,
}

impl Numbers {
    fn read(&mut self, field: &str, offset: usize) -> Result<f64, String> {
        // Typeset text has a minus sign of its own.
        let number = field
            .replace(',', ".")
            .replace('\u{2212}', "-")
            .parse::<f64>()
            .ok()
            .filter(|number| number.is_finite());
        let found = if field.is_empty() { "nothing".into() } else { quoted(field) };
        let number = number
            .ok_or_else(|| format!("expected a number with no unit or thousands mark, found {found}"))?;
        if let Some(mark) = field.chars().find(|letter| ['.', ','].contains(letter))
            && *self.mark.get_or_insert(mark) != mark
        {
            return Err(format!(
                "{found} and an earlier number have different decimal marks; keep to a point or a comma"
            ));
        }
        if let Some((whole, fraction)) = field.split_once(',') {
            self.first_comma.get_or_insert(offset);
            self.has_sure_comma |= fraction.len() != 3 || whole.trim_start_matches('-') == "0";
        }
        Ok(number)
    }

    /// The first comma, if every comma could as well mark thousands.
    fn doubtful_comma(&self) -> Option<usize> {
        self.first_comma.filter(|_| !self.has_sure_comma)
    }
}
