//! How a command fails, and with which exit status.

use std::io;
use std::path::{Path, PathBuf};

use annotate_snippets::{AnnotationKind, Group, Level, Snippet};
use serde_json::{Value, json};
use simcore::scenario::ScenarioError;
use simcore::{Excerpt, FileError, RunError};

use crate::output::{self, Output};

/// Why a command has not succeeded.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "each message says what its variant and fields mean")]
pub enum Failure {
    #[error(transparent)]
    File(#[from] FileError),
    /// Bad input that has no line to show.
    #[error("{0}")]
    Input(String),
    #[error(transparent)]
    Run(#[from] RunError),
    #[error("cannot write {}: {source}", path.display())]
    Write { path: PathBuf, source: io::Error },
    #[error(transparent)]
    System(#[from] io::Error),
    /// Trouble in a worker or in Slurm.
    #[error("{0}")]
    External(String),
    /// A check failed or two runs differ, as the output has said.
    #[error("it does not hold")]
    Reported,
    /// The summary has already said so.
    #[error("interrupted")]
    Interrupted,
}

impl From<ScenarioError> for Failure {
    fn from(error: ScenarioError) -> Self {
        match error {
            ScenarioError::Input(error) => error.into(),
            ScenarioError::Run(error) => error.into(),
            other => Self::input(other),
        }
    }
}

pub const SUCCESS: u8 = 0;
const FAILED: u8 = 1;
const BAD_INPUT: u8 = 2;
pub const INTERRUPTED: u8 = 130;

impl Failure {
    /// Bad input that has no line to show.
    pub fn input(problem: impl ToString) -> Self {
        Self::Input(problem.to_string())
    }

    pub(crate) fn reading(path: &Path) -> impl Fn(io::Error) -> Self {
        |error| Self::input(format!("cannot read {}: {error}", path.display()))
    }

    pub(crate) fn writing<E: Into<io::Error>>(path: &Path) -> impl Fn(E) -> Self {
        |error| Self::Write { path: path.into(), source: error.into() }
    }

    /// All that is known of it, for a program that calls the command as a function.
    pub fn facts(&self) -> Value {
        match self {
            Self::File(error) => match error.excerpt() {
                Some(Excerpt { origin, line, text, .. }) => json!({
                    "kind": "input", "message": error.message(), "file": origin, "line": line, "text": text,
                }),
                None => json!({ "kind": "input", "message": error.message() }),
            },
            Self::Input(message) => json!({ "kind": "input", "message": message }),
            Self::Run(
                error @ (RunError::Failed { component, agent, at, .. }
                | RunError::Panic { component, agent, at, .. }),
            ) => json!({
                "kind": "run", "message": error.to_string(), "component": component, "agent": agent, "tick": at.tick,
            }),
            Self::Run(error) => json!({ "kind": "run", "message": error.to_string() }),
            Self::Reported => json!({ "kind": "reported" }),
            Self::Interrupted => json!({ "kind": "interrupted" }),
            Self::Write { .. } | Self::System(_) | Self::External(_) => {
                json!({ "kind": "system", "message": self.to_string() })
            }
        }
    }

    /// Prints it, unless the output has said it already, and returns the exit status.
    pub(crate) fn report(self, output: Output) -> u8 {
        let status = match self {
            Self::Interrupted => return INTERRUPTED,
            Self::Reported => return FAILED,
            Self::File(_) | Self::Input(_) => BAD_INPUT,
            Self::Run(_) | Self::Write { .. } | Self::System(_) | Self::External(_) => FAILED,
        };
        match &self {
            Self::File(error) if let Some(excerpt) = error.excerpt() => {
                let line = Snippet::source(&excerpt.text).path(&excerpt.origin).line_start(excerpt.line);
                let marked = line.annotation(AnnotationKind::Primary.span(excerpt.marked.clone()));
                output::print_diagnostic(Level::ERROR.primary_title(error.message()).element(marked));
            }
            _ => output::print_diagnostic(Group::with_title(Level::ERROR.primary_title(self.to_string()))),
        }
        if output.json {
            // The error has been told, and a second one about standard output would only hide it.
            let _ = output.result(&json!({ "error": self.to_string() }), String::new);
        }
        status
    }
}
