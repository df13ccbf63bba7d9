//! Maps, graphs and starts from files, as people publish them.

mod degrees;
mod edge_lists;
mod geojson;
mod moving_ai;
mod networks;
mod ros_maps;
mod starts;

use dunlin_tests::bundled;
use serde_json::{Value, json};
use simcore::scenario::{Run, Scenario};

use crate::harness::{Folder, assert_says, value};

/// Starts the scenario of a folder. An error is its message.
fn start_in(folder: &Folder) -> Result<Run, String> {
    Scenario::open(folder.path("s.yaml")).unwrap().start(&bundled()).map_err(|error| error.to_string())
}

/// A space with one file, and one group of agents.
fn folder_of(space: &str, group: &str, file: &str, text: &str) -> Folder {
    let folder =
        Folder::with(&format!("stop: {{ ticks: 1 }}\nspace: {{ {space} }}\nagents: {{ a: {{ {group} }} }}"));
    folder.write(file, text);
    folder
}

fn map_from(keys: &str, file: &str, text: &str) -> Result<Run, String> {
    start_in(&folder_of(&format!("map: {file}, {keys}"), "count: 1, algorithm: static", file, text))
}

fn graph_with(algorithm: &str, keys: &str, file: &str, text: &str) -> Result<Run, String> {
    let group = format!("start: {{ nodes: all }}, algorithm: {algorithm}");
    start_in(&folder_of(&format!("type: graph, file: {file}, {keys}"), &group, file, text))
}

fn graph_from(keys: &str, file: &str, text: &str) -> Result<Run, String> {
    graph_with("static", keys, file, text)
}

/// From each node of a graph to a goal.
fn path_lengths(keys: &str, file: &str, text: &str, goal: &str) -> Vec<Option<f64>> {
    let run = graph_with(&format!("{{ type: go_to, {goal} }}"), keys, file, text).unwrap();
    (0..run.world().population()).map(|nth| value(run.world(), &format!("a-{nth}"), "path_length")).collect()
}

/// Each way along an edge, sorted, as in `a>b b>a`.
fn arcs(run: &Run) -> String {
    let space = run.world().space();
    let graph = space.as_graph().unwrap();
    let mut arcs = Vec::new();
    for from in graph.labels() {
        let mut targets = Vec::new();
        space.adjacent(graph.place_of(from).unwrap(), &mut targets);
        arcs.extend(targets.into_iter().map(|to| format!("{from}>{}", graph.label_at(to).unwrap())));
    }
    arcs.sort();
    arcs.join(" ")
}

#[track_caller]
fn assert_warns(warnings: &[String], words: &[&str]) {
    assert_eq!(warnings.len(), 1, "{warnings:?}");
    assert_says(&warnings[0], words);
}

fn feature(properties: Value, kind: &str, coordinates: Value) -> Value {
    json!({ "type": "Feature", "properties": properties, "geometry": { "type": kind, "coordinates": coordinates } })
}

fn rectangle(properties: Value, [x0, y0, x1, y1]: [f64; 4]) -> Value {
    feature(properties, "Polygon", json!([[[x0, y0], [x1, y0], [x1, y1], [x0, y1], [x0, y0]]]))
}

/// With the name of its `crs`, if that is not empty.
fn collection(crs: &str, features: &[Value]) -> String {
    let mut all = json!({ "type": "FeatureCollection", "features": features });
    if !crs.is_empty() {
        all["crs"] = json!({ "type": "name", "properties": { "name": crs } });
    }
    format!("{all:#}")
}
