//! The command line.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueEnum};
use simcore::Execution;
use simcore::scenario::Scenario;

use crate::failure::Failure;
use crate::output::Output;

/// A swarm simulator: does your swarm still do its job on a real map, with a real radio, when agents fail?
#[derive(Parser)]
#[command(name = "dunlin", version)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
    /// Load a plugin: a shared library, or a crate folder (repeatable)
    #[arg(long, global = true, value_name = "PATH")]
    pub plugin: Vec<PathBuf>,
    #[command(flatten)]
    pub output: Output,
}

#[derive(Subcommand)]
pub enum Command {
    /// Run a scenario and print a summary
    Run(RunArguments),
    /// Load everything that a scenario needs, and run nothing
    Validate(ScenarioArguments),
    /// List the components, or one component's parameters
    List {
        /// The component to describe
        name: Option<String>,
    },
    /// Make a plugin crate with an algorithm, a scenario and a test
    New(NewArguments),
    /// Print the JSON Schema of scenarios, for completion in editors
    Schema {
        /// Include the plugins of this scenario
        scenario: Option<PathBuf>,
    },
}

#[derive(Args)]
pub struct RunArguments {
    #[command(flatten)]
    pub scenario: ScenarioArguments,
    /// Write the summary and the tables to this folder
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// Replace the results that the folder already holds
    #[arg(long)]
    pub force: bool,
    /// The format of the tables
    #[arg(long, value_enum, default_value_t = Format::Csv)]
    pub format: Format,
}

#[derive(Args)]
pub struct NewArguments {
    /// The folder to make. The algorithm takes its name
    pub folder: PathBuf,
    /// Build against this simcore: a checkout's path, a git URL with an optional #COMMIT, or a
    /// published version [default: the one that this program was built from]
    #[arg(long, value_name = "SOURCE")]
    pub simcore: Option<String>,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Format {
    Csv,
}

#[derive(Args)]
pub struct ScenarioArguments {
    /// The scenario's YAML file
    pub scenario: PathBuf,
    /// Use this seed in place of the scenario's
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Replace or add a value, as in --set agents.drone.count=50 (repeatable)
    #[arg(long, value_name = "PATH=YAML", value_parser = split_change)]
    set: Vec<(String, String)>,
    /// Use at most this many threads [default: every core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

fn split_change(change: &str) -> Result<(String, String), &'static str> {
    let (path, yaml) = change.split_once('=').ok_or("expected PATH=YAML, as in agents.drone.count=50")?;
    Ok((path.into(), yaml.into()))
}

impl ScenarioArguments {
    /// The scenario with the command line's changes.
    pub fn open(&self) -> Result<Scenario, Failure> {
        let mut scenario = Scenario::open(&self.scenario)?;
        for (path, yaml) in &self.set {
            scenario.set(path, yaml)?;
        }
        if let Some(seed) = self.seed {
            scenario.set("seed", &seed.to_string())?;
        }
        if let Some(threads) = self.threads {
            scenario.execution(Execution::default().threads(threads.into()));
        }
        Ok(scenario)
    }
}
