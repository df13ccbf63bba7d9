//! Tells a first line that counts the nodes and the edges from one that is an edge.

use super::table::Table;
use crate::scenario::maps::delimited::Row;

pub(super) enum Verdict {
    Edge,
    /// It fits as either.
    Doubtful,
    Counts {
        lines: usize,
    },
}

/// `above` is the number of rows up to and with the first.
pub(super) fn judge(table: &Table, [first, second]: [&Row; 2], above: usize, ends: [usize; 2]) -> Verdict {
    let [nodes, edges] = match whole_numbers(first)[..] {
        [_] => return Verdict::Counts { lines: if whole_numbers(second).len() == 1 { 2 } else { 1 } },
        [nodes, edges] => [nodes, edges],
        [rows, columns, entries] if rows == columns => [rows, entries],
        _ => return Verdict::Edge,
    };
    // Some files list each edge in both directions.
    let most = edges.saturating_mul(2);
    let below = table.lines().skip(above).take(most.saturating_add(1)).count();
    if below != edges && below != most {
        return Verdict::Edge;
    }

    let labels = table.labels(above, ends);
    let highest = labels.iter().filter_map(|label| label.parse::<usize>().ok()).max();
    // Nodes are numbered from 0 or from 1, and some may have no edge.
    let ends_at_count = highest.is_some_and(|highest| [nodes, nodes.saturating_sub(1)].contains(&highest));
    let fits_nodes = nodes == labels.len() || (nodes > labels.len() && ends_at_count);
    let has_other_width = width(first) != width(second);
    let could_be_node = highest.is_some_and(|highest| edges <= highest) && edges != nodes;
    match (fits_nodes, has_other_width) {
        (true, false) if could_be_node => Verdict::Doubtful,
        (true, _) => Verdict::Counts { lines: 1 },
        (false, true) => Verdict::Doubtful,
        (false, false) => Verdict::Edge,
    }
}

/// A spreadsheet pads a short row with empty fields.
fn width(row: &Row) -> usize {
    row.fields().filter(|field| !field.is_empty()).count()
}

/// None at all, unless the row holds nothing else.
fn whole_numbers(row: &Row) -> Vec<usize> {
    let numbers: Option<_> = row.fields().take(width(row)).map(|field| field.parse().ok()).collect();
    numbers.unwrap_or_default()
}
