//! Tables of agents' starts.

use std::path::Path;

use super::delimited::Row;
use super::numbers::{DOUBTFUL_COMMA, Numbers};
use super::{Findings, Source};
use crate::scenario::document::FileError;
use crate::scenario::places::{Units, put_on_nodes};
use crate::space::Space;
use crate::values::Vec3;

/// A header is looked for among this many rows.
const TOP: usize = 20;

/// The words that may head each axis. Messages use the first.
type Axes = [&'static [&'static str]; 3];
const PLAIN: Axes = [&["x"], &["y"], &["z"]];
const GEOGRAPHIC: Axes = [&["longitude", "lon", "lng", "long"], &["latitude", "lat"], &["z"]];

pub(crate) struct StartFile {
    pub(super) source: Source,
    /// In metres, or on a graph those of nodes.
    pub places: Vec<Vec3>,
    /// Both are empty if the file has no such columns.
    pub names: Vec<String>,
    pub goals: Vec<Option<Vec3>>,
    pub(super) offsets: Vec<usize>,
}

struct Layout {
    words: Axes,
    axes: [Option<usize>; 3],
    goal_axes: [Option<usize>; 3],
    name: Option<usize>,
}

impl Layout {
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

/// `columns` names the leading columns; if it is empty, the file's header does. `key` is that of the `start`.
pub(crate) fn read_start_file(
    path: &Path,
    columns: &[String],
    units: Option<Units>,
    key: &str,
    space: &dyn Space,
    findings: &mut Findings,
) -> Result<StartFile, FileError> {
    let source = Source::read(path, findings)?;
    let mut top: Vec<Row> = source.rows().take(TOP).collect::<Result<_, _>>()?;
    let width = top.iter().rfind(|row| !row.is_comment()).map_or(0, |row| row.fields().count());
    top.iter_mut().for_each(|row| row.head(width));
    let (skipped, layout) = find_layout(&source, &top, columns, units, findings)?;
    let units = if layout.words == GEOGRAPHIC { Some(Units::Degrees) } else { units };
    let mut places = Vec::new();
    let mut names = Vec::new();
    let mut goals = Goals::default();
    let mut offsets = Vec::new();
    let mut numbers = Numbers::default();
    for row in source.rows().skip(skipped) {
        let row = row?;
        let mut place = Vec3::ZERO;
        if row.is_comment() && layout.name != Some(0) || row.field(0).starts_with("# ") {
            continue;
        }
        for (axis, column) in
            layout.axes.into_iter().enumerate().filter_map(|(axis, column)| Some((axis, column?)))
        {
            let mistake =
                |problem| source.mistake_at(row.offset, format!("`{}`: {problem}", layout.words[axis][0]));
            place[axis] = numbers.read(row.field(column), row.offset).map_err(mistake)?;
        }
        places.push(place);
        if layout.goal_axes.iter().any(Option::is_some) {
            goals.add(&row, &layout, place);
        }
        names.extend(layout.name.map(|column| row.field(column).to_owned()));
        offsets.push(row.offset);
    }
    // No angle has thousands.
    let doubtful_comma = |numbers: &Numbers| {
        numbers.doubtful_comma(source.separator()).filter(|_| units != Some(Units::Degrees))
    };
    if let Some(offset) = doubtful_comma(&numbers) {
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
    let located =
        findings.put_in_metres(&mut places, units, key).and_then(|()| put_on_nodes(&mut places, space));
    located.map_err(|bad| source.mistake_at(offsets[bad.index], bad.problem))?;

    if let Some(offset) = doubtful_comma(&goals.numbers) {
        let doubt = format!("{DOUBTFUL_COMMA}; no goal is taken from this file");
        findings.warnings.push(source.warning_at(offset, doubt));
        goals.read.clear();
    }
    let mut goals = goals.read;
    locate_goals(&mut goals, units, space, findings)
        .map_err(|(row, why)| source.mistake_at(offsets[row], why))?;
    let doubt =
        goals.iter().zip(&offsets).find_map(|(goal, &offset)| Some((offset, doubt_goal(goal, space)?)));
    findings.warnings.extend(doubt.map(|(offset, doubt)| source.warning_at(offset, doubt)));
    let goals = goals.into_iter().map(|goal| goal.ok().flatten()).collect();
    Ok(StartFile { source, places, names, goals, offsets })
}

/// A file whose goals no algorithm reads must run whatever they are, so a bad one is only left out, with a warning.
type Goal = Result<Option<Vec3>, String>;

#[derive(Default)]
struct Goals {
    read: Vec<Goal>,
    numbers: Numbers,
}

impl Goals {
    fn add(&mut self, row: &Row, layout: &Layout, start: Vec3) {
        let fields = layout.goal_axes.map(|column| column.map_or("", |column| row.field(column)));
        let mut read = || {
            let mut goal = start;
            for axis in (0..3).filter(|&axis| axis < 2 || layout.goal_axes[axis].is_some()) {
                let number = self.numbers.read(fields[axis], row.offset);
                goal[axis] =
                    number.map_err(|problem| format!("`goal_{}`: {problem}", layout.words[axis][0]))?;
            }
            Ok(Some(goal))
        };
        let goal = if fields.iter().all(|field| field.is_empty()) { Ok(None) } else { read() };
        self.read.push(goal);
    }
}

/// They have the units of the starts. An error has the index of its row.
fn locate_goals(
    goals: &mut [Goal],
    units: Option<Units>,
    space: &dyn Space,
    findings: &mut Findings,
) -> Result<(), (usize, String)> {
    let given =
        goals.iter().enumerate().filter_map(|(row, goal)| Some((row, *goal.as_ref().ok()?.as_ref()?)));
    let (rows, mut places): (Vec<usize>, Vec<Vec3>) = given.unzip();
    let located = findings.locate(&mut places, units.or(Some(Units::Metres)), "", space);
    located.map_err(|bad| (rows[bad.index], format!("its goal: {}", bad.problem)))?;
    rows.into_iter().zip(places).for_each(|(row, place)| goals[row] = Ok(Some(place)));
    Ok(())
}

fn doubt_goal(goal: &Goal, space: &dyn Space) -> Option<String> {
    match goal {
        Err(problem) => Some(format!("{problem}; this start has no goal")),
        Ok(Some(goal)) if !space.is_free(*goal) => {
            Some("this goal is inside a wall or outside the space".into())
        }
        Ok(_) => None,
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
    units: Option<Units>,
    findings: &mut Findings,
) -> Result<(usize, Layout), FileError> {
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
