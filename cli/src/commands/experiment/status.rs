//! How far an experiment has got when the command ends, and its answer if it has one.

use std::path::PathBuf;

use serde_json::{Map, Value, json};

use super::execution::slurm::Job;
use super::setup::Study;
use crate::failure::Failure;
use crate::interrupt::is_interrupted;
use crate::output::counted;

pub struct Status {
    /// In all, or for a search that has not ended, at most.
    pub runs: u64,
    /// By this command.
    pub ran: usize,
    pub failed: usize,
    /// Of a search, those of the round that it has reached.
    pub missing: usize,
    pub job: Option<Job>,
    pub answer: Option<Answer>,
}

pub struct Answer {
    pub sentences: Vec<String>,
    /// For `--json`.
    pub facts: Map<String, Value>,
}

impl Status {
    pub fn print(self, study: &Study) -> Result<(), Failure> {
        let Self { runs, ran, failed, missing, job, answer } = &self;
        if *failed > 0 && job.is_none() {
            study.output.warn(&[format!(
                "{} failed, and the figures leave out what they would have shown; --retry-failed does them again",
                counted(failed, "run")
            )]);
        }
        let report = answer.as_ref().and(study.report());
        let mut facts = json!({
            "runs": runs,
            "ran": ran,
            "failed": failed,
            "missing": missing,
            "slurm_job": job.as_ref().map(|job| &job.id),
            "slurm_cluster": job.as_ref().and_then(|job| job.cluster.as_ref()),
            "report": report.as_ref().map(|path| path.to_string_lossy()),
            "answer": answer.as_ref().map(|answer| answer.sentences.join(" ")),
        });
        for (key, value) in answer.iter().flat_map(|answer| &answer.facts) {
            facts[key] = value.clone();
        }
        study.output.result(&facts, || self.in_words(study, report))?;
        if is_interrupted() { Err(Failure::Interrupted) } else { Ok(()) }
    }

    fn in_words(&self, study: &Study, report: Option<PathBuf>) -> String {
        let Self { runs, ran, failed, missing, job, answer } = self;
        let progress = if answer.is_some() || study.plan.experiment.ranges().is_empty() {
            format!(
                "{} of {} done: {ran} now, and {failed} failed.",
                runs - *missing as u64,
                counted(runs, "run")
            )
        } else {
            format!("The search has not ended; {} done now.", counted(ran, "run"))
        };
        let next = match (report, job) {
            (Some(report), _) => format!("The tables are beside the report, {}.", report.display()),
            _ if study.report().is_none() => {
                "With --out DIR, the runs are kept and there is a report.".into()
            }
            (_, Some(job)) => {
                format!("Slurm has the rest as job {job}. When it has ended, the same command collects them.")
            }
            _ if study.shard.is_some() => {
                "The share that finishes last writes the tables, as does this command without --shard.".into()
            }
            _ => "The same command does the rest.".into(),
        };
        match answer {
            Some(answer) => format!("{}\n\n{progress} {next}", answer.sentences.join("\n")),
            None => format!("{progress} {next}"),
        }
    }
}
