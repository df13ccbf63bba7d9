//! `dunlin check`.

mod examiner;
mod hunt;

use std::path::{Path, PathBuf};

use serde_json::json;
use simcore::Registry;
use simcore::internal::Plan;

pub use examiner::serve;

use crate::arguments::CheckArguments;
use crate::failure::Failure;
use crate::files::save;
use crate::output::{Output, command_line, counted};
use crate::plugins::libraries;
use examiner::{Brief, Examiner};
use hunt::{Search, Shrunk};

const COUNTEREXAMPLE: &str = "counterexample.yaml";

pub fn check(arguments: &CheckArguments, registry: &Registry, output: Output) -> Result<(), Failure> {
    let scenario = arguments.scenario.open()?;
    let (mut plan, registry) = (Plan::new(&scenario)?, scenario.load_plugins(registry)?);
    let mut values = scenario.values().clone();
    // A title such as `1.10` is text only as its file spells it.
    values
        .as_object_mut()
        .into_iter()
        .for_each(|keys| keys.retain(|key, value| key != "plugins" && !(key == "name" && value.is_f64())));
    let mut brief = Brief {
        values,
        path: std::path::absolute(&arguments.scenario.scenario)?,
        libraries: libraries(&registry),
        whole_paths: Vec::new(),
    };
    brief.whole_paths = Examiner::new(&brief)?.whole_paths()?.unwrap_or_default();
    plan.use_whole_numbers(&brief.whole_paths);
    let mut examiner = Examiner::new(&brief)?;
    for mut edge in plan.edges() {
        // Only this process has the file's text, to show the line.
        if let Some(Err(())) = examiner.resolve(&edge)? {
            plan.scenario(&mut edge, &registry)?;
        }
    }
    let jobs = arguments.jobs.map_or_else(crate::worker::cores, usize::from);
    let Search { judged, invalid, failure } = hunt::search(&plan, &brief, jobs, output)?;
    let mut facts = json!({ "passed": failure.is_none(), "cases": judged, "invalid": invalid, "failed_property": null, "shrink_steps": 0 });
    let skipped = if invalid > 0 {
        format!(" It passed over {} that made no valid world.", counted(invalid, "draw"))
    } else {
        String::new()
    };
    let Some(failure) = failure else {
        return Ok(output.result(&facts, || {
            format!("Passed: the laws and all that is expected held in {}.{skipped}", counted(judged, "case"))
        })?);
    };
    let shrunk = hunt::shrink(&plan, &brief, failure, output)?;
    let resolved = examiner.resolve(&shrunk.case)?.and_then(Result::ok).map(|(_, values)| values);
    let values =
        resolved.map_or_else(|| plan.varied(&shrunk.case).map(|scenario| scenario.values().clone()), Ok)?;
    let yaml = plan.counterexample(values, &shrunk.finding, &brief.libraries);
    let file = arguments
        .out
        .as_deref()
        .map(|folder| keep(folder, &yaml, &arguments.scenario.scenario))
        .transpose()?;
    for (key, value) in [
        ("failed_property", json!(shrunk.finding.property)),
        ("detail", json!(shrunk.finding.detail)),
        ("shrink_steps", json!(shrunk.steps)),
        ("confirmed", json!(shrunk.is_confirmed)),
        ("counterexample", json!(file.as_ref().map(|file| file.to_string_lossy()))),
    ] {
        facts[key] = value;
    }
    output.result(&facts, || in_words(&plan, judged, &shrunk, file.as_deref(), &yaml))?;
    Err(Failure::Reported)
}

/// Saves the counterexample, unless it would take the place of the scenario that was checked.
fn keep(folder: &Path, yaml: &str, scenario: &Path) -> Result<PathBuf, Failure> {
    let file = folder.join(COUNTEREXAMPLE);
    std::fs::create_dir_all(folder).map_err(Failure::writing(folder))?;
    if file.canonicalize().ok() != scenario.canonicalize().ok() {
        save(&file, yaml)?;
    }
    Ok(file)
}

fn in_words(
    plan: &Plan,
    judged: u64,
    Shrunk { case, finding, steps, is_confirmed }: &Shrunk,
    file: Option<&Path>,
    yaml: &str,
) -> String {
    let (values, [faults, obstacles]) = plan.describe(case);
    let left = values
        .iter()
        .map(|(path, value)| format!("{path} = {value}"))
        .chain([counted(faults, "added fault"), counted(obstacles, "added obstacle")]);
    let rows = [
        ("What", finding.detail.clone()),
        (
            "Left",
            format!("{}, after {}", left.collect::<Vec<_>>().join(", "), counted(steps, "shrinking step")),
        ),
        (
            "Confirmed",
            if *is_confirmed {
                "in a fresh process"
            } else {
                "no: it fails only by chance, or after other cases in one process"
            }
            .into(),
        ),
    ];
    let text =
        rows.iter().fold(format!("Case {judged} breaks `{}`", finding.property), |text, (label, value)| {
            format!("{text}\n  {label:10} {value}")
        });
    match file.map(Path::to_string_lossy) {
        Some(file) => {
            let commands = [
                ("Replay", &["run", &file, "--out", "replay"][..]),
                ("View", &["view", &file]),
                ("Recheck", &["check", &file]),
            ];
            commands.iter().fold(text, |text, (label, words)| {
                format!("{text}\n  {label:10} {}", command_line(words.iter().copied()))
            })
        }
        None => format!("{text}\n\nThis is its scenario, which --out would save:\n\n{yaml}"),
    }
}
