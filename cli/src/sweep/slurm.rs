//! A sweep's missing runs as a Slurm job array.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

use crate::failure::Failure;
use crate::files::save;

const FOLDER: &str = "slurm";
/// Everything that varies comes as an argument, so no name is ever read as code.
const SCRIPT: &str = "#!/bin/sh\nexec \"$1\" sweep-share . \"$SLURM_ARRAY_TASK_ID/$2\"\n";
const TASKS_BY_DEFAULT: u32 = 100;

fn ask(command: &mut Command) -> Result<String, Failure> {
    let name = command.get_program().to_string_lossy().into_owned();
    let ran = command.stderr(Stdio::inherit()).output();
    let ran = ran.map_err(|error| {
        Failure::Elsewhere(format!("cannot run `{name}` ({error}); is this a machine of a Slurm cluster?"))
    })?;
    let printed = String::from_utf8_lossy(&ran.stdout).into_owned();
    // With --wait, sbatch passes on the status of a task, after it has printed the job.
    if !ran.status.success() && printed.is_empty() {
        return Err(Failure::Elsewhere(format!("`{name}` failed, as it says above")));
    }
    Ok(printed)
}

/// The job that was submitted last for this folder, if it is still waiting or running.
pub fn job_in_queue(folder: &Path) -> Result<Option<String>, Failure> {
    let Ok(job) = fs::read_to_string(folder.join(FOLDER).join("job-id")) else { return Ok(None) };
    // Asking for the job by its id is an error once Slurm has forgotten it.
    let queued = ask(Command::new("squeue").args(["--noheader", "--all", "--me", "--format=%F"]))?;
    Ok(queued.split_whitespace().any(|other| other == job).then_some(job))
}

pub fn submit(
    folder: &Path,
    missing: u64,
    tasks: Option<u32>,
    threads: u16,
    arguments: &[String],
) -> Result<(), Failure> {
    let settings = ask(Command::new("scontrol").args(["show", "config"]))?;
    let limit = settings
        .lines()
        .find_map(|line| line.strip_prefix("MaxArraySize")?.trim_start_matches([' ', '=']).parse().ok());
    let tasks =
        u64::from(tasks.unwrap_or(TASKS_BY_DEFAULT)).min(missing).min(limit.unwrap_or(u64::MAX)).max(1);
    let own = folder.join(FOLDER);
    fs::create_dir_all(&own).map_err(Failure::writing(&own))?;
    save(&own.join("job.sh"), SCRIPT)?;
    let mut sbatch = Command::new("sbatch");
    sbatch
        .current_dir(folder)
        .args(["--job-name=dunlin", "--output=slurm/%A-%a.log", &format!("--cpus-per-task={threads}")])
        .args(arguments);
    sbatch
        .args(["--parsable", &format!("--array=0-{}", tasks - 1), "--chdir"])
        .arg(folder)
        .arg(own.join("job.sh"));
    let submitted = ask(sbatch
        .arg(std::env::current_exe()?)
        .arg(tasks.to_string())
        .env_remove(crate::plugins::SEARCH_PATH))?;
    save(&own.join("job-id"), submitted.trim().split(';').next().unwrap_or_default())
}
