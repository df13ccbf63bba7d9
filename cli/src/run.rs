//! `dunlin run`.

use simcore::Registry;
use simcore::scenario::{Run, StopReason};

use crate::arguments::RunArguments;
use crate::failure::Failure;
use crate::output::Output;
use crate::progress::{self, Progress};
use crate::results::ResultsFolder;
use crate::summary;
use crate::tables::Tables;

pub fn run(arguments: &RunArguments, registry: &Registry, output: Output) -> Result<(), Failure> {
    let mut scenario = arguments.scenario.open()?;
    let claim = |path| ResultsFolder::claim(path, &arguments.scenario.scenario, arguments.force);
    let folder = arguments.out.as_deref().map(claim).transpose()?;
    if folder.is_some() {
        scenario.keep_events();
    }
    let mut run = scenario.start(registry)?;
    output.warn(run.warnings());
    progress::catch_interrupts()?;

    let mut tables = folder.as_ref().map(|folder| folder.begin(&run, arguments.format)).transpose()?;
    let stepped = step_to_end(&mut run, tables.as_mut(), output);
    // After an error too, the tables must hold all that happened before it.
    let closed = tables.map_or(Ok(()), |tables| tables.close(&mut run));
    stepped.and(closed)?;

    let summary = run.summary()?;
    folder.iter().try_for_each(|folder| folder.write_summary(&summary))?;
    output.result(&summary, || summary::in_words(&summary, arguments.out.as_deref()))?;
    if summary.stopped_by == StopReason::Interrupt { Err(Failure::Interrupted) } else { Ok(()) }
}

fn step_to_end(run: &mut Run, mut tables: Option<&mut Tables>, output: Output) -> Result<(), Failure> {
    let progress = Progress::new(run, output);
    loop {
        let is_last = run.advance()?.is_some() || progress::is_interrupted();
        if let Some(tables) = &mut tables {
            tables.add_events(run)?;
            if is_last || run.is_recorded() {
                tables.add_state(run.world())?;
            }
        }
        if is_last {
            return Ok(());
        }
        progress.show(run.world().clock());
    }
}
