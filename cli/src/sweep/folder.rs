//! Keeps the runs of different scenarios or builds out of one folder.

use std::path::{Path, PathBuf};

use super::plan::Plan;
use super::report;
use crate::failure::Failure;
use crate::manifest::{Inputs, MANIFEST, Manifest, SCENARIO, SWEEP_PLAN, first_changed, read_json};
use crate::tables::Format;

/// The folder of the scenario, from which its files are named.
pub fn home(plan: &Plan) -> PathBuf {
    plan.path.parent().and_then(|folder| folder.canonicalize().ok()).unwrap_or_default()
}

/// The manifest that the folder will have, unless its results and the plan's must not be mixed.
pub fn match_folder(
    folder: &Path,
    plan: &Plan,
    inputs: &Inputs,
    format: Option<Format>,
    has_work: bool,
) -> Result<Manifest, Failure> {
    let (mut now, shown) =
        (Manifest::new(inputs, format.unwrap_or_default(), &home(plan))?, folder.display());
    if !folder.join(SWEEP_PLAN).exists() {
        let own = [MANIFEST, SCENARIO, "journals", "runs.csv", "summary.csv", "paired.csv", report::REPORT];
        let taken = own.into_iter().find(|name| folder.join(name).exists());
        return taken.map_or(Ok(now), |name| {
            Err(Failure::input(format!("{shown} holds a {name} of no sweep; choose another folder")))
        });
    }
    // A sweep that was killed before it saved its manifest has no results.
    let Some(then) =
        folder.join(MANIFEST).exists().then(|| read_json::<Manifest>(&folder.join(MANIFEST))).transpose()?
    else {
        return Ok(now);
    };
    // Collecting mixes nothing in, so a later build may do it.
    let plugin = first_changed(&then.plugins, &now.plugins).filter(|name| has_work || inputs.is_loaded(name));
    let change = plan
        .difference(&read_json(&folder.join(SWEEP_PLAN))?)
        .map(|what| format!("the scenario has changed in {what}"))
        .or(first_changed(&then.files, &now.files).map(|file| format!("the file {file} has changed")))
        .or(plugin.map(|name| format!("the plugin or binary that holds `{name}` has changed")));
    if let Some(change) = change {
        return Err(Failure::input(format!(
            "{change} since the runs in {shown}, so new ones would not match them; choose another folder"
        )));
    }
    now.format = format.unwrap_or(then.format);
    now.files.extend(then.files);
    now.plugins.extend(then.plugins);
    Ok(now)
}
