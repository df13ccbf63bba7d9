//! Has a sweep's runs done in a worker process, which writes their outcomes to a journal.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use simcore::scenario::{Run, Scenario, ScenarioError};
use simcore::{Execution, Registry};

use super::journal::{Entry, Journal, Outcome};
use super::plan::SweepPlan;
use crate::failure::Failure;
use crate::results::Components;
use crate::worker::{Handler, Supervisor, Worker, WorkerExit};

#[derive(Serialize, Deserialize)]
pub enum Request {
    /// Start this combination, and run nothing.
    Try(usize),
    /// Each run gets a reply of its own.
    Run(Vec<u64>),
}

#[derive(Serialize, Deserialize)]
pub enum Reply {
    Started {
        components: Components,
        warnings: Vec<String>,
        resolved: serde_json::Value,
    },
    /// The scenario is at fault.
    Refused,
    Done,
    /// The worker cannot go on, for a reason that lies in no run.
    Stuck(String),
}

/// The supervisor's end.
pub struct SweepWorker(Worker<SweepHandler>);

impl SweepWorker {
    pub fn new(plan: &SweepPlan, folder: &Path) -> Result<Self, Failure> {
        Worker::new(&(plan.clone(), folder.into())).map(Self)
    }

    pub fn send(&mut self, request: &Request) -> Result<(), Failure> {
        self.0.send(request)
    }

    pub fn receive(&mut self) -> Result<Result<Reply, WorkerExit>, Failure> {
        match self.0.receive() {
            Ok(Reply::Stuck(why)) => Err(Failure::External(why)),
            reply => Ok(reply),
        }
    }
}

/// `dunlin sweep-worker`.
pub fn serve(registry: Registry) -> Result<(), Failure> {
    let supervisor = Supervisor::connect();
    let Err(failure) = supervisor.serve::<SweepHandler>(registry);
    supervisor.reply(&Reply::Stuck(failure.to_string()))?;
    // The supervisor reports it, and then ends this process.
    Ok(supervisor.receive()?)
}

/// The worker's end.
struct SweepHandler {
    plan: SweepPlan,
    /// The scenario before any path is varied.
    base: Scenario,
    registry: Registry,
    journal: Journal,
}

impl Handler for SweepHandler {
    const COMMAND: &str = "sweep-worker";
    /// The plan, and the sweep's folder.
    type Config = (SweepPlan, PathBuf);
    type Request = Request;

    fn libraries((plan, _): &Self::Config) -> &[PathBuf] {
        &plan.libraries
    }

    fn new((plan, folder): Self::Config, registry: Registry) -> Result<Self, Failure> {
        let mut base = Scenario::from_values(plan.values.clone(), &plan.path);
        base.execution(Execution::default().threads(plan.threads.into()));
        base.use_copies(plan.copies.clone());
        Ok(Self { plan, base, registry, journal: Journal::new(&folder) })
    }

    fn answer(&mut self, request: Request, supervisor: &Supervisor) -> Result<(), Failure> {
        let limit = self.plan.sweep.timeout;
        match request {
            Request::Try(combination) => {
                let first_seed = self.plan.sweep.seeds.start;
                let reply = match supervisor.within(limit, || self.start(combination, first_seed)) {
                    Ok(run) => Reply::Started {
                        components: Components::of(&run),
                        warnings: run.warnings_for_any_seed(),
                        resolved: run.resolved_values().clone(),
                    },
                    Err(ScenarioError::Input(_)) => Reply::Refused,
                    Err(_) => Reply::Done,
                };
                supervisor.reply(&reply)?;
            }
            Request::Run(runs) => {
                for run in runs {
                    let (combination, seed) = self.plan.combination_and_seed(run);
                    let outcome = supervisor.within(limit, || self.run_to_end(combination, seed));
                    let outcome = outcome.map_err(journal_message);
                    self.journal.append(&Entry { combination: self.plan.key(combination), seed, outcome })?;
                    supervisor.reply(&Reply::Done)?;
                }
            }
        }
        Ok(())
    }
}

impl SweepHandler {
    fn start(&self, combination: usize, seed: u64) -> Result<Run, ScenarioError> {
        let mut scenario = self.base.combination(&self.plan.sweep, combination)?;
        scenario.set("seed", &seed.to_string())?;
        scenario.start(&self.registry)
    }

    fn run_to_end(&self, combination: usize, seed: u64) -> Result<Outcome, ScenarioError> {
        let mut run = self.start(combination, seed)?;
        run.finish()?;
        Ok(Outcome::of(&run, run.summary()?))
    }
}

fn journal_message(error: ScenarioError) -> String {
    match error {
        ScenarioError::Input(error) => error.message().into(),
        // A backtrace would differ from machine to machine.
        other => other.to_string().lines().next().unwrap_or_default().into(),
    }
}
