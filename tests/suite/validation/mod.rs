//! Makes the tables and the plot of the validation page, from the commands that the page shows.

mod laws;
mod radios;
mod robots;
mod vicsek;

use dunlin_tests::root;
use serde_json::Value;

use crate::harness::{Folder, assert_current, assert_near};

/// One command's results.
struct Trial {
    command: String,
    folder: Folder,
    json: Value,
}

impl Trial {
    fn of(verb: &str, scenario: &str, change: Option<String>) -> Self {
        let folder = Folder::with("");
        let path = format!("scenarios/validation/{scenario}.yaml");
        let flags: Vec<&str> = change.iter().flat_map(|change| ["--set", change]).collect();
        let in_full = root().join(&path);
        let json = folder.json(&[&[verb, in_full.to_str().unwrap(), "--out", "out"], &flags[..]].concat());
        Self { command: [&[verb, &format!("{scenario}.yaml")], &flags[..]].concat().join(" "), folder, json }
    }

    fn metric(&self, name: &str) -> f64 {
        self.json["metrics"][name].as_f64().unwrap()
    }

    /// A column's numbers, from the rows whose `key` begins with `prefix`.
    fn column(&self, table: &str, (key, prefix): (&str, &str), column: &str) -> Vec<f64> {
        let rows = self.folder.table(&format!("out/{table}.csv"));
        rows.iter().filter(|row| row[key].starts_with(prefix)).flat_map(|row| row[column].parse()).collect()
    }

    /// A row of the table, for a figure that is within its tolerance.
    #[track_caller]
    fn row(&self, quantity: &str, expected: f64, measured: f64, tolerance: f64) -> String {
        assert_near(measured, expected, tolerance);
        let digits = (1.0 - tolerance.log10()).ceil().max(2.0) as usize;
        format!(
            "| {quantity} | {expected:.digits$} | {measured:.digits$} | {tolerance} | `{}` |\n",
            self.command
        )
    }
}

#[test]
fn the_validation_page_shows_what_its_commands_give_and_each_figure_is_within_its_tolerance() {
    let sections = [
        laws::degree,
        vicsek::order,
        laws::koopman,
        laws::consensus,
        laws::bursts,
        laws::aloha,
        laws::shadowing,
        robots::arcs,
        robots::heading_noise,
        robots::drift,
        robots::free_path,
    ];
    let tables = [
        sections.map(|section| section().concat()).concat(),
        radios::broadcasts(),
        radios::two_senders(),
        radios::saturation(),
    ];
    let page = std::fs::read_to_string(root().join("docs/validation.md")).unwrap();
    // The page's first tables are these, in this order.
    let mut made = String::new();
    let mut rest = &page[..];
    for rows in tables {
        println!("{rows}");
        let (before, table) = rest.split_once("---|\n").unwrap();
        made += &format!("{before}---|\n{rows}");
        rest = &table[table.find("\n\n").unwrap() + 1..];
    }
    assert_current("docs/validation.md", &(made + rest));
}
