//! What thresholds and tunings share: a search in rounds, here or on Slurm, and its table of runs.

use std::collections::{HashMap, HashSet};

use simcore::internal::Range;

use super::execution::slurm::{self, Assignment};
use super::execution::{Batch, Halt, Rounds, Trial, Workers, key_of};
use super::report::{Block, Page, failed_runs};
use super::run_columns::RunColumns;
use super::setup::Study;
use super::status::{Answer, Status};
use crate::failure::Failure;
use crate::output::Progress;
use crate::results::Manifest;
use crate::tables::{Cell, Column, ColumnType, Format, Table};

/// A report lists this many of the runs that failed.
const MOST_FAILURES: usize = 20;

pub trait Search {
    type Findings;

    /// The most runs that it takes.
    fn most_runs(&self) -> u64;

    /// The same outcomes always lead it the same way.
    fn find(&self, rounds: &mut Rounds) -> Result<Self::Findings, Halt>;

    /// Writes the tables and the report.
    fn write(&self, findings: &Self::Findings, results: &mut Results) -> Result<Answer, Failure>;
}

pub fn run(study: &Study, search: &impl Search) -> Result<(), Failure> {
    let Study { plan, folder, arguments, output, .. } = study;
    let mut rounds = Rounds::read(plan, folder, arguments.retry_failed)?;
    let mut reached = find(search, &mut rounds)?;
    study.begin(reached.is_err())?;

    let mut job = study.job.clone();
    if let (Err(missing), None) = (&reached, &job) {
        if arguments.slurm {
            let assignment = Assignment::new(Vec::new(), rounds.retried.clone());
            job = slurm::submit(folder, &assignment, *missing, plan.threads, arguments, *output)?;
            rounds.refresh()?;
        } else {
            let progress = Progress::counting(search.most_runs(), "runs", *output);
            rounds.run_with(Workers::new(plan, folder, study.jobs()), progress);
        }
        reached = find(search, &mut rounds)?;
        rounds.stop_running();
    }

    let mut status =
        Status { runs: search.most_runs(), ran: rounds.ran, failed: 0, missing: 0, job, answer: None };
    match reached {
        Err(missing) => status.missing = missing,
        // A job that is trying failed runs again may yet change the answer.
        Ok(_) if status.job.is_some() && rounds.has_failures() => {}
        Ok(findings) => {
            let write = |format, manifest: &Manifest| {
                let mut results = Results {
                    study,
                    manifest,
                    format,
                    rounds: &mut rounds,
                    runs: 0,
                    failed: 0,
                    failures: Vec::new(),
                };
                let answer = search.write(&findings, &mut results)?;
                status.runs = results.runs;
                status.failed = results.failed;
                Ok(answer)
            };
            status.answer = study.write_results(write)?;
        }
    }
    status.print(study)
}

/// Its findings, or how many runs are missing from the round that it has reached.
fn find<S: Search>(search: &S, rounds: &mut Rounds) -> Result<Result<S::Findings, usize>, Failure> {
    match search.find(rounds) {
        Ok(findings) => Ok(Ok(findings)),
        Err(Halt::Missing(missing)) => Ok(Err(missing)),
        Err(Halt::Failed(failure)) => Err(failure),
    }
}

/// Each task of a job follows the whole search, and does its share of each round.
pub fn run_task(search: &impl Search, mut rounds: Rounds) -> Result<(), Failure> {
    find(search, &mut rounds).map(drop)
}

/// The column that holds a range's numbers. Durations are in seconds.
pub fn column_of(range: &Range) -> Column {
    let is_count = range.is_whole && range.from >= 0.0;
    (range.path.clone(), if is_count { ColumnType::Count } else { ColumnType::Number })
}

pub fn cell_of(range: &Range, number: f64) -> Cell<'static> {
    if column_of(range).1 == ColumnType::Count { Cell::Count(number as u64) } else { Cell::Number(number) }
}

/// One setting's runs in a table of runs.
pub struct Rows<'a> {
    /// What a report calls the setting.
    pub label: String,
    pub leading: Vec<Cell<'a>>,
    pub batch: Batch,
}

/// Where a finished search puts what it has found.
pub struct Results<'s, 'r> {
    pub study: &'s Study<'s>,
    manifest: &'s Manifest,
    format: Format,
    rounds: &'s mut Rounds<'r>,
    pub runs: u64,
    pub failed: usize,
    /// The first few, each with its label and its error.
    failures: Vec<(String, Trial, String)>,
}

impl Results<'_, '_> {
    pub fn write_table<'a>(
        &self,
        name: &str,
        columns: Vec<Column>,
        rows: impl IntoIterator<Item = Vec<Cell<'a>>>,
    ) -> Result<(), Failure> {
        Table::replace(&self.study.folder, name, self.format, columns, |table| {
            rows.into_iter().try_for_each(|row| table.add(row))
        })
    }

    /// It also counts the runs. With `expect`, the column `held` follows the leading ones.
    pub fn write_runs(&mut self, mut leading: Vec<Column>, settings: &[Rows]) -> Result<(), Failure> {
        let has_expectations = !self.study.plan.expect().is_empty();
        leading.extend(has_expectations.then(|| ("held".into(), ColumnType::Flag)));
        let columns = RunColumns::new(leading, self.metrics_of(settings)?);
        // Batches may share runs: candidates that are rounded to the same values, or a rival of several variants.
        let mut written: HashMap<String, HashSet<u64>> = HashMap::new();
        Table::replace(&self.study.folder, "runs", self.format, columns.all.clone(), |table| {
            for Rows { label, leading, batch } in settings {
                let seeds = written.entry(key_of(&batch.changes)).or_default();
                let runs = batch.seeds.clone().zip(self.rounds.outcomes(batch)?);
                for (seed, outcome) in runs.filter(|&(seed, _)| seeds.insert(seed)) {
                    let held = outcome
                        .as_ref()
                        .ok()
                        .and_then(|outcome| outcome.held)
                        .map_or(Cell::Empty, Cell::Flag);
                    let leading = leading.iter().copied().chain(has_expectations.then_some(held)).collect();
                    table.add(columns.row(leading, seed, &outcome))?;
                    self.runs += 1;
                    let Err(error) = outcome else { continue };
                    self.failed += 1;
                    if self.failures.len() < MOST_FAILURES {
                        self.failures.push((label.clone(), batch.trial(seed), error));
                    }
                }
            }
            Ok(())
        })
    }

    /// In the order in which the runs first have them.
    fn metrics_of(&mut self, settings: &[Rows]) -> Result<Vec<String>, Failure> {
        let mut metrics = Vec::new();
        for Rows { batch, .. } in settings {
            let first = self.rounds.outcomes(batch)?.into_iter().flatten().next();
            for (name, _) in first.into_iter().flat_map(|outcome| outcome.metrics) {
                if !metrics.contains(&name) {
                    metrics.push(name);
                }
            }
        }
        Ok(metrics)
    }

    /// The first run of a batch that did not fail, with this label and its digest.
    pub fn example(
        &mut self,
        label: String,
        batch: &Batch,
    ) -> Result<Option<(String, Trial, String)>, Failure> {
        let mut runs = batch.seeds.clone().zip(self.rounds.outcomes(batch)?);
        let first = runs.find_map(|(seed, outcome)| Some((seed, outcome.ok()?)));
        Ok(first.map(|(seed, outcome)| (label, batch.trial(seed), outcome.digest)))
    }

    /// Call it once the runs are written.
    pub fn page(&self, untitled: &str) -> Page {
        let plan = &self.study.plan;
        Page::new(
            plan,
            self.manifest,
            untitled,
            format!("{} runs, on seeds from {} up.", self.runs, plan.first_seed()),
        )
    }

    pub fn failed_runs(&self) -> Block {
        failed_runs(self.failures.clone(), self.failed, &self.study.copies)
    }
}
