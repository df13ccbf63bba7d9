//! What goes to standard output and standard error.

mod progress;
mod text;
mod transcript;

use std::io::{self, Write};

use annotate_snippets::{Group, Level, Renderer};
use clap::Args;
use serde::Serialize;

pub use progress::Progress;
pub use text::{command_line, counted, labelled_rows, moment, place, rounded};
pub use transcript::Transcript;

#[derive(Args, Clone, Copy)]
pub struct Output {
    /// Print one JSON value, and nothing else, to standard output
    #[arg(long, global = true)]
    pub json: bool,
    /// Print no summary, progress or warnings
    #[arg(long, short, global = true)]
    pub quiet: bool,
}

impl Output {
    /// Prints a command's result in the form that was asked for.
    pub fn result(self, value: &impl Serialize, in_words: impl FnOnce() -> String) -> io::Result<()> {
        if Transcript::is_kept() {
            let result = serde_json::to_value(value)?;
            let text = in_words();
            Transcript::add(|kept| {
                kept.result = result;
                kept.text = text;
            });
            return Ok(());
        }
        let text = match self {
            Self { json: true, .. } => serde_json::to_string_pretty(value)?,
            Self { quiet: true, .. } => return Ok(()),
            _ => in_words(),
        };
        match writeln!(io::stdout(), "{}", text.trim_end()) {
            // A reader that has seen enough, such as `head`, is no error.
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
            written => written,
        }
    }

    pub fn warn(self, warnings: &[String]) {
        if self.quiet {
            return;
        }
        if Transcript::is_kept() {
            return Transcript::add(|kept| kept.warnings.extend_from_slice(warnings));
        }
        for warning in warnings {
            print_diagnostic(Group::with_title(Level::WARNING.primary_title(warning)));
        }
    }
}

/// Prints a diagnostic to standard error, in colour on a terminal.
pub fn print_diagnostic(diagnostic: Group) {
    // There is nowhere left to report a failure to write to standard error.
    let _ = writeln!(anstream::stderr(), "{}", Renderer::styled().render(&[diagnostic]));
}
