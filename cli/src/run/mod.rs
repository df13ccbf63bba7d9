//! `dunlin run` and `dunlin resume`.

mod folder;
mod recorder;
mod resume;
mod summary;

use simcore::Registry;
use simcore::scenario::{Run, StopReason};

pub use folder::has_ended;
pub use recorder::TABLES;
pub use resume::resume;

use crate::arguments::RunArguments;
use crate::failure::Failure;
use crate::output::Output;
use crate::progress::{self, Progress};
use folder::RunFolder;
use recorder::{Marks, Recorder};

pub fn run(arguments: &RunArguments, registry: &Registry, output: Output) -> Result<(), Failure> {
    let mut scenario = arguments.scenario.open()?;
    let folder = arguments.out.clone().map(|path| RunFolder { path, format: arguments.format });
    let folder =
        folder.map(|folder| folder.claim(&arguments.scenario.scenario, arguments.force)).transpose()?;
    if folder.is_some() {
        scenario.keep_events();
    }
    let run = scenario.start(registry)?;
    if run.checkpoint_every().is_some() && folder.is_none() {
        output.warn(&["checkpoints are saved only with --out".into()]);
    }
    folder.iter().try_for_each(RunFolder::clear)?;
    finish(run, folder.as_ref(), None, output)
}

/// `marks` are those of the checkpoint that the run came from, if it did.
fn finish(
    mut run: Run,
    folder: Option<&RunFolder>,
    marks: Option<Marks>,
    output: Output,
) -> Result<(), Failure> {
    output.warn(run.warnings());
    progress::catch_interrupts()?;
    let mut recording = folder
        .map(|folder| folder.begin(&run, marks.unwrap_or_default()).map(|recorder| (folder, recorder)))
        .transpose()?;
    let stepped = step_to_end(&mut run, recording.as_mut(), output);
    // After an error too, the tables must hold all that happened before it.
    let closed = recording.map_or(Ok(()), |(_, recorder)| recorder.close(&mut run));
    stepped.and(closed)?;

    let summary = run.summary()?;
    folder.iter().try_for_each(|folder| folder.save_summary(&summary))?;
    output.result(&summary, || summary::in_words(&summary, folder.map(|folder| &*folder.path)))?;
    if summary.stopped_by == StopReason::Interrupt { Err(Failure::Interrupted) } else { Ok(()) }
}

fn step_to_end(
    run: &mut Run,
    mut recording: Option<&mut (&RunFolder, Recorder)>,
    output: Output,
) -> Result<(), Failure> {
    let (progress, mut is_over) = (Progress::new(run, output), run.stopped_by().is_some());
    while !is_over {
        is_over = run.advance()?.is_some() || progress::is_interrupted();
        if let Some((folder, recorder)) = &mut recording {
            recorder.add_events(run)?;
            if run.is_recorded() {
                recorder.add_state(run.world())?;
            }
            if run.is_checkpoint_due() || (is_over && run.checkpoint_every().is_some()) {
                folder.save_checkpoint(run, recorder)?;
            }
        }
        progress.show(run.world().clock());
    }
    // This row comes after the last checkpoint, so a run that goes on from there takes it back.
    recording.filter(|_| !run.is_recorded()).map_or(Ok(()), |(_, recorder)| recorder.add_state(run.world()))
}
