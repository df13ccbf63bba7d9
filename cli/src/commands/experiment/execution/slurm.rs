//! An experiment's missing runs as a Slurm job array.

use std::collections::BTreeSet;
use std::fmt;
use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

use serde::{Deserialize, Serialize};

use crate::arguments::ExperimentArguments;
use crate::executable;
use crate::failure::Failure;
use crate::files::save;
use crate::output::Output;
use crate::results::{SLURM_JOB, SLURM_RUNS, SLURM_SCRIPT, VERSION, read_json};

/// Everything that varies comes as an argument, so no name is ever read as code.
const SCRIPT: &str = r#"#!/bin/sh
program=$1 tasks=$2
shift 2
exec "$program" "$@" sweep-share . "$SLURM_ARRAY_TASK_ID/$tasks"
"#;
const TASKS_BY_DEFAULT: u32 = 100;

#[derive(Clone)]
pub struct Job {
    pub id: String,
    /// If it is not the local one.
    pub cluster: Option<String>,
}

impl Job {
    /// Reads `ID` or `ID;CLUSTER`, as `sbatch --parsable` prints them. A site may print a notice first.
    fn parse(printed: &str) -> Option<Self> {
        printed.lines().rev().find_map(|line| {
            let mut parts = line.trim().splitn(2, ';');
            let id = parts.next().filter(|id| id.parse::<u64>().is_ok())?;
            Some(Self { id: id.into(), cluster: parts.next().map(String::from) })
        })
    }

    fn is_in_queue(&self) -> Result<bool, Failure> {
        // Asking for the job by its id is an error once Slurm has forgotten it.
        let queued = queue("%F", self.cluster.as_deref())?;
        Ok(queued.lines().any(|other| other.trim() == self.id))
    }
}

impl fmt::Display for Job {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.id)?;
        if let Some(cluster) = &self.cluster {
            write!(f, " on {cluster}")?;
        }
        Ok(())
    }
}

/// What the last job was submitted for.
#[derive(Serialize, Deserialize)]
pub struct Assignment {
    version: u64,
    /// A sweep's runs, of which each task takes every nth.
    pub runs: Vec<u64>,
    /// The journals whose failed runs a search does again.
    #[serde(default)]
    pub retried: BTreeSet<String>,
}

impl Assignment {
    pub fn new(runs: Vec<u64>, retried: BTreeSet<String>) -> Self {
        Self { version: VERSION, runs, retried }
    }

    /// A folder of format 1 has none.
    pub fn read(folder: &Path) -> Result<Option<Self>, Failure> {
        let path = folder.join(SLURM_RUNS);
        path.exists().then(|| read_json(&path)).transpose()
    }
}

/// Returns whether the command succeeded, and what it printed.
fn run(command: &mut Command) -> Result<(bool, String), Failure> {
    let ran = command.stderr(Stdio::inherit()).output().map_err(|error| {
        let name = command.get_program().display();
        Failure::External(format!("cannot run `{name}` ({error}); is this a machine of a Slurm cluster?"))
    })?;
    Ok((ran.status.success(), String::from_utf8_lossy(&ran.stdout).into_owned()))
}

/// What a command that must succeed prints.
fn output_of(command: &mut Command) -> Result<String, Failure> {
    let (has_succeeded, printed) = run(command)?;
    if !has_succeeded {
        let name = command.get_program().display();
        return Err(Failure::External(format!("`{name}` failed, as it says above")));
    }
    Ok(printed)
}

/// A line for each of the user's jobs that is waiting or running.
fn queue(format: &str, cluster: Option<&str>) -> Result<String, Failure> {
    let mut squeue = Command::new("squeue");
    squeue.args(["--noheader", "--all", "--me", &format!("--format={format}")]);
    squeue.args(cluster.map(|cluster| format!("--clusters={cluster}")));
    // These filter the list or change its form.
    for (name, _) in std::env::vars_os().filter(|(name, _)| name.to_string_lossy().starts_with("SQUEUE_")) {
        squeue.env_remove(name);
    }
    output_of(&mut squeue)
}

/// The job that was submitted last for this folder, if it is still waiting or running.
pub fn job_in_queue(folder: &Path) -> Result<Option<Job>, Failure> {
    let saved = fs::read_to_string(folder.join(SLURM_JOB)).ok();
    let Some(job) = saved.as_deref().and_then(Job::parse) else { return Ok(None) };
    Ok(job.is_in_queue()?.then_some(job))
}

/// The user's arguments for sbatch, with those that concern the array taken apart.
#[derive(Debug, Default, PartialEq)]
struct Options {
    passed_on: Vec<String>,
    /// The value of `--array`.
    array: Option<String>,
    clusters: Option<String>,
}

impl Options {
    fn of(arguments: &[String]) -> Self {
        let mut options = Self::default();
        let mut arguments = arguments.iter();
        while let Some(argument) = arguments.next() {
            if let Some(array) = value_of(["--array", "-a"], argument, &mut arguments) {
                options.array = Some(array);
            } else if let Some(clusters) = value_of(["--clusters", "-M"], argument, &mut arguments) {
                options.passed_on.push(format!("--clusters={clusters}"));
                options.clusters = Some(clusters);
            } else if !["--quiet", "-Q"].contains(&argument.as_str()) {
                // Those two would keep sbatch from printing the job's id.
                options.passed_on.push(argument.clone());
            }
        }
        options
    }
}

/// The value of an option, in any of the ways in which it can follow the long or the short name.
fn value_of<'a>(
    [long, short]: [&str; 2],
    argument: &str,
    later: &mut impl Iterator<Item = &'a String>,
) -> Option<String> {
    if argument == long || argument == short {
        return later.next().cloned();
    }
    argument.strip_prefix(&format!("{long}=")).or_else(|| argument.strip_prefix(short)).map(String::from)
}

/// The most tasks that an array may have, given what `scontrol show config` prints.
fn most_tasks(settings: &str) -> Option<u64> {
    let array_size = settings.lines().filter_map(|line| line.strip_prefix("MaxArraySize"));
    let array_tasks =
        settings.split([' ', ',', '\n']).filter_map(|word| word.strip_prefix("max_array_tasks"));
    array_size
        .chain(array_tasks)
        .filter_map(|value| value.trim_start_matches([' ', '=']).trim().parse().ok())
        .min()
}

/// Where the tasks' logs go. Slurm expands `%` in the whole path, even in the folder that a relative one starts from.
fn log_pattern(folder: &Path) -> Result<String, Failure> {
    match folder.to_str() {
        Some(folder) if !folder.contains('\\') => {
            Ok(format!("{}/slurm/%A-%a.log", folder.replace('%', "%%")))
        }
        _ => Err(Failure::input(format!(
            "Slurm cannot write logs into {}, since it drops each `\\` of a path",
            folder.display()
        ))),
    }
}

/// `runs` is how many could go on at once. Returns the job, unless it has ended already.
pub fn submit(
    folder: &Path,
    assignment: &Assignment,
    runs: usize,
    threads: u16,
    arguments: &ExperimentArguments,
    output: Output,
) -> Result<Option<Job>, Failure> {
    let options = Options::of(&arguments.sbatch_arg);
    let logs = log_pattern(folder)?;
    let one_cluster = options.clusters.as_deref().filter(|&names| names != "all" && !names.contains(','));
    let mut scontrol = Command::new("scontrol");
    scontrol.args(one_cluster.map(|name| format!("--clusters={name}")));
    scontrol.args(["show", "config"]);
    let settings = output_of(&mut scontrol)?;
    let wanted = u64::from(arguments.jobs.unwrap_or(TASKS_BY_DEFAULT)).min(runs as u64);
    let tasks = wanted.min(most_tasks(&settings).unwrap_or(u64::MAX)).max(1);
    let array = options.array.or(std::env::var("SBATCH_ARRAY_INX").ok()).unwrap_or_default();
    let (indices, throttle) = array.split_at(array.find('%').unwrap_or(array.len()));
    if !indices.is_empty() {
        output.warn(&[format!(
            "the array has the tasks 0-{} and not {indices}; --jobs sets their number",
            tasks - 1
        )]);
    }

    let script = folder.join(SLURM_SCRIPT);
    fs::create_dir_all(script.parent().unwrap_or(folder)).map_err(Failure::writing(&script))?;
    save(&script, SCRIPT)?;
    let assignment = serde_json::to_vec(assignment).map_err(Failure::input)?;
    save(&folder.join(SLURM_RUNS), assignment)?;

    let mut sbatch = Command::new("sbatch");
    sbatch.current_dir(folder).env_remove(crate::plugins::SEARCH_PATH);
    sbatch.args(["--job-name=dunlin", &format!("--output={logs}"), &format!("--cpus-per-task={threads}")]);
    sbatch.args(&options.passed_on);
    sbatch.args(["--parsable", &format!("--array=0-{}{throttle}", tasks - 1), "--chdir"]).arg(folder);
    let (program, first_arguments) = executable::command()?;
    sbatch.arg(&script).arg(program).arg(tasks.to_string()).args(first_arguments);
    // With --wait, sbatch passes on the status of a task, after it has printed the job.
    let job = match run(&mut sbatch)? {
        (_, printed) if let Some(job) = Job::parse(&printed) => job,
        (true, _) => job_with_script(&script, one_cluster)?,
        (false, _) => return Err(Failure::External("`sbatch` failed, as it says above".into())),
    };
    let saved = match &job.cluster {
        Some(cluster) => format!("{};{cluster}", job.id),
        None => job.id.clone(),
    };
    save(&folder.join(SLURM_JOB), saved)?;
    Ok(job.is_in_queue()?.then_some(job))
}

/// Finds a job whose id sbatch has not printed, as with an abbreviation of `--quiet`.
fn job_with_script(script: &Path, cluster: Option<&str>) -> Result<Job, Failure> {
    let listed = queue("%F %o", cluster)?;
    let mut jobs = listed.lines().filter_map(|line| line.split_once(' '));
    let found = jobs.find(|(_, command)| command.starts_with(&*script.to_string_lossy()));
    let (id, _) = found.ok_or_else(|| {
        Failure::External("`sbatch` named no job, and none of this folder is queued".into())
    })?;
    Ok(Job { id: id.into(), cluster: cluster.map(String::from) })
}
