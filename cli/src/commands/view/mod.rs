//! `dunlin view`.

mod chart;
mod field;
mod frame;
mod graph_layout;
mod hardware;
mod live;
mod page;
mod replay;
mod server;
mod space;

use std::path::Path;

use serde_json::json;
use simcore::Registry;

pub use space::describe as describe_space;

use crate::arguments::{Changes, RunArguments, ViewArguments};
use crate::failure::Failure;
use crate::output::{Output, counted};
use crate::results::SCENARIO;
use crate::tables::Format;
use live::Live;
use replay::Replay;
use server::Server;

pub fn view(arguments: ViewArguments, registry: &Registry, output: Output) -> Result<(), Failure> {
    let ViewArguments { scenario, export, listening } = arguments;
    let path = scenario.scenario.clone();
    let changes = &scenario.changes;
    let names_a_file = |key: &str| key == "space.map" || key.ends_with(".file");
    let changes_the_run = changes.seed.is_some() || changes.set.iter().any(|(key, _)| !names_a_file(key));
    if path.is_dir() && changes_the_run {
        return Err(Failure::input(format!(
            "a recorded run cannot be changed, but for where its map is; to run it afresh, view {}",
            path.join(SCENARIO).display()
        )));
    }
    if let Some(file) = &export {
        check_export_replaces_nothing(file)?;
    }
    match export {
        Some(file) if path.is_dir() => export_to(&file, &path, changes, output),
        Some(file) => {
            let folder = tempfile::tempdir()?;
            let recorded =
                RunArguments { scenario, out: Some(folder.path().into()), force: false, format: Format::Csv };
            super::run::run(&recorded, registry, Output { json: false, quiet: true })?;
            export_to(&file, folder.path(), &Changes::default(), output)
        }
        None => {
            let server = Server::bind(&listening, page::served()?)?;
            if path.is_dir() {
                let replay = Replay::read(&path, changes, u64::MAX, output)?;
                server.serve(replay, output)
            } else {
                let live = Live::start(&scenario, registry, output)?;
                server.serve(live, output)
            }
        }
    }
}

/// An earlier export is the only file that a new one may replace.
fn check_export_replaces_nothing(file: &Path) -> Result<(), Failure> {
    if file.symlink_metadata().is_err() || page::is_export(file) {
        return Ok(());
    }
    Err(Failure::input(format!(
        "--export {} exists, and is no HTML file that Dunlin exported; choose another name",
        file.display()
    )))
}

fn export_to(file: &Path, folder: &Path, changes: &Changes, output: Output) -> Result<(), Failure> {
    const MOST_BYTES: u64 = 200 << 20;
    let mut replay = Replay::read(folder, changes, MOST_BYTES, output)?;
    simcore::internal::write_atomically(file, |out| page::export(&mut replay, out))
        .map_err(Failure::writing(file))?;
    let facts = json!({ "file": file.to_string_lossy(), "frames": replay.len() });
    Ok(output.result(&facts, || {
        format!("{} replays {} in any browser.", file.display(), counted(replay.len(), "state"))
    })?)
}
