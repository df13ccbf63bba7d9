//! Picks a run up from a checkpoint in its folder.

use std::path::Path;

use simcore::scenario::{Run, Scenario, ScenarioError};
use simcore::{Checkpoint, CheckpointError, Registry};

use super::folder::RunFolder;
use super::recorder::{Marks, TABLES};
use crate::arguments::ResumeArguments;
use crate::failure::Failure;
use crate::manifest::{Inputs, Manifest, SCENARIO, first_changed};
use crate::output::{Output, command_line};
use crate::tables::Table;

pub fn resume(
    ResumeArguments { folder: path, from, changes }: &ResumeArguments,
    registry: &Registry,
    output: Output,
) -> Result<(), Failure> {
    let manifest = Manifest::of_run(path)?;
    let (folder, mut scenario) =
        (RunFolder { path: path.clone(), format: manifest.format }, changes.apply(&path.join(SCENARIO))?);
    let load = |scenario: &Scenario, file: &Path| load(scenario, registry, &folder, file);
    scenario.keep_events();
    let (run, marks) = match from.clone().or(folder.checkpoints().into_iter().next()) {
        Some(file) => match load(&scenario, &file) {
            Ok((run, marks)) => (run, Some(marks)),
            Err(ScenarioError::Checkpoint(why)) => {
                let good = folder
                    .checkpoints()
                    .into_iter()
                    .find(|other| *other != file && load(&scenario, other).is_ok());
                let advice = good.map_or("No other checkpoint here can be used".into(), |good| {
                    format!(
                        "The last good one is used by: {}",
                        command_line(["resume", &path.to_string_lossy(), "--from", &good.to_string_lossy()])
                    )
                });
                return Err(Failure::input(format!("cannot use {}: {why}. {advice}", file.display())));
            }
            Err(other) => return Err(other.into()),
        },
        None => (from_the_beginning(&scenario, registry, path)?, None),
    };
    let now = Manifest::new(&Inputs::of(&run), manifest.format, Path::new(""))?;
    if let Some(file) = first_changed(&manifest.files, &now.files) {
        return Err(Failure::input(format!(
            "{file} has changed since this run began; put it back, or run afresh"
        )));
    }
    if let Some(name) = first_changed(&manifest.plugins, &now.plugins) {
        output.warn(&[format!(
            "`{name}` comes from another build than when this run began, and may behave differently"
        )]);
    }
    super::finish(run, Some(&folder), marks, output)
}

/// A run that was killed before its first checkpoint starts over.
fn from_the_beginning(scenario: &Scenario, registry: &Registry, path: &Path) -> Result<Run, Failure> {
    if Scenario::open(path.join(SCENARIO))?.values()["checkpoint"]["every"].is_null() {
        return Err(Failure::input(format!(
            "{} holds no checkpoint; a scenario asks for them with `checkpoint: {{ every: N }}`",
            path.display()
        )));
    }
    Ok(scenario.start(registry)?)
}

fn load(
    scenario: &Scenario,
    registry: &Registry,
    folder: &RunFolder,
    file: &Path,
) -> Result<(Run, Marks), ScenarioError> {
    let checkpoint = Checkpoint::open(file)?;
    let run = scenario.resume(registry, &checkpoint)?;
    let marks: Marks = serde_json::from_str(checkpoint.note())
        .map_err(|_| CheckpointError::Foreign("it was not saved beside tables".into()))?;
    match TABLES
        .into_iter()
        .zip(marks)
        .find(|&(name, mark)| !Table::reaches(&folder.path, name, folder.format, mark))
    {
        Some((name, _)) => {
            Err(CheckpointError::Foreign(format!("the `{name}` table here is shorter than it was then"))
                .into())
        }
        None => Ok((run, marks)),
    }
}
