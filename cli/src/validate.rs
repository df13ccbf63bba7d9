//! `dunlin validate`.

use serde_json::json;
use simcore::Registry;

use crate::arguments::ScenarioArguments;
use crate::failure::Failure;
use crate::output::{Output, counted, place, rounded};

pub fn validate(arguments: &ScenarioArguments, registry: &Registry, output: Output) -> Result<(), Failure> {
    let run = arguments.open()?.start(registry)?;
    output.warn(run.warnings());
    let (agents, space) = (run.world().population(), run.world().space());
    let (bounds, free_share) = (space.bounds(), space.free_share());
    let [min, max] =
        [bounds.min(), bounds.max()].map(|corner| corner.to_array()[..bounds.dimensions()].to_vec());
    let facts = json!({ "agents": agents, "space": { "min": min, "max": max, "free_share": free_share } });
    Ok(output.result(&facts, || {
        let (file, agents, free) =
            (arguments.scenario.display(), counted(agents, "agent"), rounded(100.0 * free_share));
        format!(
            "{file} is valid: {agents} in a space from {} to {}, {free}% of it free.",
            place(&min),
            place(&max)
        )
    })?)
}
