//! The rows of an edge list, and the mark that separates their columns.

use rustc_hash::FxHashSet;

use super::settings::{Separator, described};
use crate::scenario::document::FileError;
use crate::scenario::maps::Source;
use crate::scenario::maps::delimited::Row;

pub(super) struct Table<'s> {
    pub source: &'s Source,
    pub separator: u8,
}

impl<'s> Table<'s> {
    pub fn new(source: &'s Source, stated: Option<Separator>, warnings: &mut Vec<String>) -> Self {
        let separator = stated.map_or_else(|| guess_separator(source, warnings), |stated| stated as u8);
        Self { source, separator }
    }

    /// Those that are no comments.
    pub fn rows(&self) -> impl Iterator<Item = Result<Row, FileError>> {
        self.source.rows_split_at(self.separator).filter(|row| !row.iter().any(Row::is_comment))
    }

    /// One for each of those rows. They are quicker to count, since they are not split.
    pub fn lines(&self) -> impl Iterator<Item = &str> {
        self.source.value_lines().filter(|line| line.contains(char::is_alphanumeric))
    }

    /// The labels in two columns, below some rows.
    pub fn labels(&self, skipped: usize, ends: [usize; 2]) -> FxHashSet<String> {
        let rows = self.rows().skip(skipped).flatten();
        rows.flat_map(|row| ends.map(|column| row.field(column).to_owned())).collect()
    }
}

pub(super) fn is_number(field: &str) -> bool {
    field.parse::<f64>().is_ok()
}

/// In `1 2<tab>0.5` or `1 2 0,5`, the commonest mark is not the one between the nodes.
fn guess_separator(source: &Source, warnings: &mut Vec<String>) -> u8 {
    let usual = source.separator();
    let sample = source.sample();
    let nodes_among_spaces = |line: &&'_ str| -> Option<[String; 2]> {
        let has_spaced_label = line.split(char::from(usual)).take(2).any(|field| field.trim().contains(' '));
        let words: Vec<&str> = line.split_whitespace().take(3).collect();
        let [from, to, weight] = words[..] else { return None };
        let is_whole_label = |word: &str| !word.contains([char::from(usual), '"']);
        (has_spaced_label
            && is_whole_label(from)
            && is_whole_label(to)
            && is_number(&weight.replace(',', ".")))
        .then(|| [from, to].map(String::from))
    };
    let edges: Vec<[String; 2]> = sample.iter().filter_map(nodes_among_spaces).collect();
    if edges.is_empty() || 2 * edges.len() < sample.len() {
        return usual;
    }
    if edges.iter().flatten().all(|label| is_number(label)) {
        return b' ';
    }
    // Names such as `Ada Lovelace` and `Room 1` seldom have one word first in one line and second in another.
    let is_connected = edges.iter().any(|[from, _]| edges.iter().any(|[_, to]| from == to));
    let [taken, other] = if is_connected { [b' ', usual] } else { [usual, b' '] };
    let doubt = format!(
        "its nodes are taken to have {} between them, but it could be {}; `separator` settles it",
        described(taken),
        described(other)
    );
    warnings.push(source.warning(doubt));
    taken
}
