//! `dunlin sweep`.

mod figures;
mod folder;
mod journal;
mod merge;
mod paired;
mod plan;
mod plot;
mod report;
mod serve;
mod slurm;
mod statistics;
mod supervise;

use std::path::{Path, PathBuf};

use serde_json::json;
use simcore::Registry;
use simcore::scenario::Scenario;

use folder::{home, match_folder};
pub use serve::serve;

use crate::arguments::{Shard, SweepArguments};
use crate::failure::Failure;
use crate::files::{save, save_json};
use crate::manifest::{Inputs, MANIFEST, Manifest, SCENARIO, SWEEP_PLAN, check_out_folder, read_json};
use crate::output::{Output, counted};
use crate::progress::{catch_interrupts, is_interrupted};
use journal::Ledger;
use plan::Plan;
use serve::{Reply, Request};
use supervise::{Hand, supervise};

pub fn sweep(
    arguments: &SweepArguments,
    plugins: &[PathBuf],
    registry: &Registry,
    output: Output,
) -> Result<(), Failure> {
    let (scenario, folder) = (arguments.scenario.open()?, &std::path::absolute(&arguments.out)?);
    check_out_folder(&arguments.out, &arguments.scenario.scenario)?;
    let registry = scenario.load_plugins(registry)?;
    let mut plan = Plan::new(&arguments.scenario, &scenario, &registry)?;
    let is_varied = |path: &String| {
        plan.sweep.axes.iter().any(|(varied, _)| format!("{path}.").starts_with(&format!("{varied}.")))
    };
    let overruled = arguments.scenario.changes.set.iter().filter(|(path, _)| is_varied(path));
    output.warn(
        &overruled
            .map(|(path, _)| format!("--set {path} has no effect, since the sweep varies it"))
            .collect::<Vec<_>>(),
    );
    let (inputs, resolved) = try_combinations(&plan, &scenario, &registry, output)?;
    let mut ledger = Ledger::read(folder, &plan)?;
    let missing_before = ledger.missing().count();
    let manifest = match_folder(&arguments.out, &plan, &inputs, arguments.format, missing_before > 0)?;
    let mut job = if arguments.slurm { slurm::job_in_queue(folder)? } else { None };
    if job.is_none() {
        std::fs::create_dir_all(folder).map_err(Failure::writing(folder))?;
        plan.take_libraries_along(folder)?;
        save_json(&folder.join(SWEEP_PLAN), &plan)?;
        save_json(&folder.join(MANIFEST), &manifest)?;
        save(&folder.join(SCENARIO), format!("{resolved}sweep: {}\n", scenario.values()["sweep"]))?;
    }
    catch_interrupts()?;
    if missing_before > 0 && job.is_none() {
        if arguments.slurm {
            slurm::submit(
                folder,
                missing_before as u64,
                arguments.jobs,
                plan.threads,
                &arguments.sbatch_arg,
            )?;
            job = slurm::job_in_queue(folder)?;
        } else {
            let cores = || crate::worker::cores().div_ceil(plan.threads.into());
            let shard = arguments.shard.unwrap_or(Shard { index: 0, count: 1 });
            supervise(
                &plan,
                folder,
                share_of(&ledger, shard),
                arguments.jobs.map_or_else(cores, |jobs| jobs as usize),
                output,
            )?;
        }
        drop(ledger);
        ledger = Ledger::read(folder, &plan)?;
    }
    let (missing, failed) = (ledger.missing().count(), ledger.failed());
    let report = (missing == 0).then(|| arguments.out.join(report::REPORT));
    if missing == 0 {
        let tallies = merge::write_tables(folder, manifest.format, &plan, &mut ledger)?;
        let differences = paired::write_table(folder, manifest.format, &plan, &mut ledger, &tallies)?;
        let source = report::Source {
            arguments: &arguments.scenario,
            plugins,
            title: scenario.values()["name"].as_str(),
            plan: &plan,
        };
        report::write(folder, &source, &tallies, &differences)?;
    }
    let ran = missing_before.saturating_sub(missing);
    let facts = json!({
        "runs": plan.runs(), "ran": ran, "failed": failed, "missing": missing, "slurm_job": job,
        "report": report.as_ref().map(|path| path.to_string_lossy()),
    });
    output.result(&facts, || {
        let (runs, done) = (counted(plan.runs(), "run"), plan.runs() - missing as u64);
        let next = match (&report, &job) {
            (Some(report), _) => format!("The tables are beside the report, {}.", report.display()),
            (_, Some(job)) => {
                format!("Slurm has the rest as job {job}. When it has ended, the same command collects them.")
            }
            _ if arguments.shard.is_some() => {
                "The share that finishes last writes the tables, as does this command without --shard.".into()
            }
            _ => "The same command does the rest.".into(),
        };
        format!("{done} of {runs} done: {ran} now, and {failed} failed. {next}")
    })?;
    if is_interrupted() { Err(Failure::Interrupted) } else { Ok(()) }
}

/// One task of a job array.
pub fn share(folder: &Path, shard: Shard, output: Output) -> Result<(), Failure> {
    let (plan, manifest): (Plan, Manifest) =
        (read_json(&folder.join(SWEEP_PLAN))?, read_json(&folder.join(MANIFEST))?);
    let changed = manifest
        .files
        .iter()
        .find(|(name, hash)| crate::files::hash_of(&home(&plan).join(name)).is_ok_and(|now| now != **hash));
    if let Some((name, _)) = changed {
        return Err(Failure::input(format!("{name} has changed since the sweep was submitted")));
    }
    supervise(&plan, folder, share_of(&Ledger::read(folder, &plan)?, shard), 1, output)
}

fn share_of(ledger: &Ledger, Shard { index, count }: Shard) -> impl Iterator<Item = u64> + Clone + Send {
    ledger.missing().filter(move |run| run % count == index % count)
}

/// Starts each combination once, in a worker in case it crashes. Returns what they read, and the
/// first of them with its defaults filled in.
fn try_combinations(
    plan: &Plan,
    scenario: &Scenario,
    registry: &Registry,
    output: Output,
) -> Result<(Inputs, String), Failure> {
    let (mut hand, mut all, mut first, mut doubts) =
        (Hand::new(plan, Path::new(""))?, Inputs::default(), None, Vec::new());
    for combination in 0..plan.sweep.combinations() {
        hand.send(&Request::Try(combination))?;
        match hand.receive()? {
            Ok(Reply::Started { inputs, warnings, resolved }) => {
                all.merge(inputs);
                doubts.extend(
                    warnings.into_iter().filter(|warning| !doubts.contains(warning)).collect::<Vec<_>>(),
                );
                first.get_or_insert(resolved);
            }
            // Only this process has the file's text, to show the line.
            Ok(Reply::Refused) => drop(
                scenario
                    .combination(&plan.sweep, combination)?
                    .set("seed", &plan.sweep.seeds.start.to_string())?
                    .start(registry)?,
            ),
            _ => {}
        }
    }
    output.warn(&doubts);
    Ok((all, first.unwrap_or_default()))
}
