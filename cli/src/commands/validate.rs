//! `dunlin validate`.

use serde_json::json;
use simcore::internal::SECTIONS;
use simcore::space::Graph;
use simcore::{Registry, SpaceKind};

use super::{check, experiment};
use crate::arguments::ScenarioArguments;
use crate::failure::Failure;
use crate::output::{Output, counted, place, rounded};

pub fn validate(arguments: &ScenarioArguments, registry: &Registry, output: Output) -> Result<(), Failure> {
    let scenario = arguments.open()?;
    let run = scenario.start(registry)?;
    let mut warnings = run.warnings().to_vec();
    let registry = scenario.load_plugins(registry)?;
    if !scenario.values()["check"].is_null() {
        check::validate(&scenario, &arguments.scenario, &registry)?;
    }
    for section in SECTIONS.into_iter().filter(|&section| !scenario.values()[section].is_null()) {
        for warning in experiment::validate(section, arguments, scenario.clone(), &registry)? {
            if !warnings.contains(&warning) {
                warnings.push(warning);
            }
        }
    }
    output.warn(&warnings);

    let agents = run.world().population();
    let space = run.world().space();
    let bounds = space.bounds();
    let free_share = space.free_share();
    let [min, max] =
        [bounds.min(), bounds.max()].map(|corner| corner.to_array()[..bounds.dimensions()].to_vec());
    let mut facts =
        json!({ "agents": agents, "space": { "min": min, "max": max, "free_share": free_share } });
    if let Some(projection) = run.projection() {
        facts["projection"] = json!(projection);
    }
    let in_space = if let Some(graph) = space.downcast::<Graph>() {
        let nodes = graph.labels().len();
        let edges = graph.edge_count();
        facts["space"]["nodes"] = nodes.into();
        facts["space"]["edges"] = edges.into();
        format!("on a graph of {} and {}", counted(nodes, "node"), counted(edges, "edge"))
    } else if space.kind() == SpaceKind::Grid {
        let sides: Vec<String> = min.iter().zip(&max).map(|(min, max)| (max - min).to_string()).collect();
        format!("on a grid of {} cells, {}% of them free", sides.join(" x "), rounded(100.0 * free_share))
    } else {
        format!(
            "in a space from {} to {}, {}% of it free",
            place(&min),
            place(&max),
            rounded(100.0 * free_share)
        )
    };
    Ok(output.result(&facts, || {
        format!("{} is valid: {} {in_space}.", arguments.scenario.display(), counted(agents, "agent"))
    })?)
}
