//! What a check prints.

use std::io;
use std::path::Path;

use serde_json::json;
use simcore::internal::CheckPlan;

use super::search::SearchOutcome;
use super::shrink::Shrunk;
use crate::output::{Output, command_line, counted, labelled_rows};

pub fn print_passed(outcome: &SearchOutcome, output: Output) -> io::Result<()> {
    let &SearchOutcome { judged, invalid, .. } = outcome;
    let facts = json!({
        "passed": true,
        "cases": judged,
        "invalid": invalid,
        "failed_property": null,
        "shrink_steps": 0,
    });
    let skipped = if invalid > 0 {
        format!(" It passed over {} that made no valid world.", counted(invalid, "draw"))
    } else {
        String::new()
    };
    output.result(&facts, || {
        format!("Passed: the laws and all that is expected held in {}.{skipped}", counted(judged, "case"))
    })
}

/// `yaml` is the counterexample, and `file` is where it has been saved, if it has.
pub fn print_failed(
    plan: &CheckPlan,
    outcome: &SearchOutcome,
    shrunk: &Shrunk,
    file: Option<&Path>,
    yaml: &str,
    output: Output,
) -> io::Result<()> {
    let facts = json!({
        "passed": false,
        "cases": outcome.judged,
        "invalid": outcome.invalid,
        "failed_property": shrunk.finding.property,
        "shrink_steps": shrunk.steps,
        "detail": shrunk.finding.detail,
        "confirmed": shrunk.is_confirmed,
        "counterexample": file.map(Path::to_string_lossy),
    });
    output.result(&facts, || failure_in_words(plan, outcome.judged, shrunk, file, yaml))
}

fn failure_in_words(
    plan: &CheckPlan,
    judged: u64,
    shrunk: &Shrunk,
    file: Option<&Path>,
    yaml: &str,
) -> String {
    let (values, [faults, obstacles, dropped_faults]) = plan.describe(&shrunk.case);
    let mut left: Vec<String> = values.iter().map(|(path, value)| format!("{path} = {value}")).collect();
    left.push(counted(faults, "added fault"));
    left.push(counted(obstacles, "added obstacle"));
    if dropped_faults > 0 {
        left.push(format!("{dropped_faults} of the scenario's own faults dropped"));
    }
    let confirmed = if shrunk.is_confirmed {
        "in a fresh process"
    } else {
        "no: it fails only by chance, or after other cases in one process"
    };
    let title = format!("Case {judged} breaks `{}`", shrunk.finding.property);
    let mut rows = vec![
        ("What", shrunk.finding.detail.clone()),
        ("Left", format!("{}, after {}", left.join(", "), counted(shrunk.steps, "shrinking step"))),
        ("Confirmed", confirmed.into()),
    ];
    let Some(file) = file.map(Path::to_string_lossy) else {
        let text = labelled_rows(title, &rows);
        return format!("{text}\n\nThis is its scenario, which --out would save:\n\n{yaml}");
    };
    rows.push(("Replay", command_line(["run", &file, "--out", "replay"])));
    rows.push(("View", command_line(["view", &file])));
    rows.push(("Recheck", command_line(["check", &file])));
    labelled_rows(title, &rows)
}
