//! `dunlin view`.

mod chart;
mod frame;
mod ground;
mod layout;
mod live;
mod page;
mod replay;
mod server;

use std::path::Path;

use serde_json::json;
use simcore::Registry;

use crate::arguments::{RunArguments, ViewArguments};
use crate::failure::Failure;
use crate::output::{Output, counted};
use crate::tables::Format;
use live::Live;
use replay::Replay;
use server::Server;

pub fn view(arguments: ViewArguments, registry: &Registry, output: Output) -> Result<(), Failure> {
    let ViewArguments { scenario, export, listening } = arguments;
    let (path, changes) = (scenario.scenario.clone(), &scenario.changes);
    if path.is_dir() && (changes.seed.is_some() || !changes.set.is_empty()) {
        let saved = path.join(crate::manifest::SCENARIO);
        return Err(Failure::input(format!(
            "a recorded run cannot be changed; to run it afresh, view {}",
            saved.display()
        )));
    }
    match export {
        Some(file) if path.is_dir() => export_to(&file, &path, output),
        Some(file) => {
            let folder = tempfile::tempdir()?;
            let recorded =
                RunArguments { scenario, out: Some(folder.path().into()), force: false, format: Format::Csv };
            crate::run::run(&recorded, registry, Output { json: false, quiet: true })?;
            export_to(&file, folder.path(), output)
        }
        None if path.is_dir() => {
            Server::bind(&listening, page::served()?)?.show(Replay::read(&path, u64::MAX, output)?, output)
        }
        None => {
            Server::bind(&listening, page::served()?)?.show(Live::start(&scenario, registry, output)?, output)
        }
    }
}

fn export_to(file: &Path, folder: &Path, output: Output) -> Result<(), Failure> {
    const MOST_BYTES: u64 = 200 << 20;
    if file.exists()
        && !file.extension().is_some_and(|extension| {
            ["html", "htm"].iter().any(|known| extension.eq_ignore_ascii_case(known))
        })
    {
        return Err(Failure::input(format!(
            "--export {} exists and is no HTML file; choose another name",
            file.display()
        )));
    }
    let mut replay = Replay::read(folder, MOST_BYTES, output)?;
    simcore::internal::write_atomically(file, |out| page::export(&mut replay, out))
        .map_err(Failure::writing(file))?;
    let facts = json!({ "file": file.to_string_lossy(), "frames": replay.len() });
    Ok(output.result(&facts, || {
        format!("{} replays {} in any browser.", file.display(), counted(replay.len(), "state"))
    })?)
}
