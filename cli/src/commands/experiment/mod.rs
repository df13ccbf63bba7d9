//! `dunlin sweep`, `threshold` and `tune`, which share their folders, workers, journals and reports.

mod execution;
mod plan;
mod report;
mod run_columns;
mod search;
mod setup;
mod statistics;
mod status;
mod sweep;
mod threshold;
mod tune;

use std::path::Path;

pub use execution::serve;
use execution::slurm;
use plan::Plan;
use search::Rounds;
use setup::{Preflight, Source, Study};
use simcore::Registry;
use simcore::internal::Experiment;
use simcore::scenario::Scenario;

use crate::arguments::{ExperimentArguments, ResumeArguments, ScenarioArguments, Shard};
use crate::failure::Failure;
use crate::output::Output;
use crate::results::{Access, Lock, MANIFEST, read_json};

/// Does what the scenario's section of this name asks for, or what is missing of it.
pub fn run(
    section: &str,
    arguments: &ExperimentArguments,
    shard: Option<Shard>,
    registry: &Registry,
    output: Output,
) -> Result<(), Failure> {
    let study = Study::open(section, arguments, shard, registry, output)?;
    match &study.plan.experiment {
        Experiment::Sweep(sweep) => sweep::run(&study, sweep),
        Experiment::Threshold(threshold) => search::run(&study, threshold),
        Experiment::Tune(tune) => search::run(&study, tune),
    }
}

pub fn resume(arguments: ResumeArguments, registry: &Registry, output: Output) -> Result<(), Failure> {
    let section = Plan::read(&arguments.folder)?.experiment.section();
    run(section, &arguments.into(), None, registry, output)
}

/// Checks a section and each setting that it can tell beforehand. Returns their warnings.
pub fn validate(
    section: &str,
    arguments: &ScenarioArguments,
    scenario: Scenario,
    registry: &Registry,
) -> Result<Vec<String>, Failure> {
    let source = Source::of_file(arguments, scenario)?;
    let mut plan = source.plan(section, registry)?;
    Ok(Preflight::of(&mut plan, &source.scenario, registry)?.warnings)
}

/// One task of a job array.
pub fn run_slurm_task(folder: &Path, task: Shard, output: Output) -> Result<(), Failure> {
    let _lock = Lock::on_folder(folder, Access::Shared, output)?;
    let plan = Plan::read(folder)?;
    let manifest = read_json(&folder.join(MANIFEST))?;
    setup::check_files(folder, &plan, &manifest)?;
    let assignment = slurm::Assignment::read(folder)?;
    let rounds = |retried| Rounds::for_task(&plan, folder, task, retried);
    match (&plan.experiment, assignment) {
        (Experiment::Sweep(sweep), assignment) => {
            sweep::run_task(&plan, sweep, folder, task, assignment, output)
        }
        (Experiment::Threshold(threshold), Some(assignment)) => {
            search::run_task(threshold, rounds(assignment.retried)?)
        }
        (Experiment::Tune(tune), Some(assignment)) => search::run_task(tune, rounds(assignment.retried)?),
        (_, None) => Err(Failure::input(format!("no job has been submitted for {}", folder.display()))),
    }
}
