//! What goes to standard output and standard error.

use std::io::{self, Write};

use annotate_snippets::{Group, Level, Renderer};
use clap::Args;
use serde::Serialize;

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
        let text = match self {
            Self { json: true, .. } => serde_json::to_string_pretty(value)?,
            Self { quiet: true, .. } => return Ok(()),
            _ => in_words(),
        };
        // A reader that has seen enough, such as `head`, is no error.
        writeln!(io::stdout(), "{}", text.trim_end())
            .or_else(|error| if error.kind() == io::ErrorKind::BrokenPipe { Ok(()) } else { Err(error) })
    }

    pub fn warn(self, warnings: &[String]) {
        for warning in warnings.iter().filter(|_| !self.quiet) {
            tell(Group::with_title(Level::WARNING.primary_title(warning)));
        }
    }
}

/// Prints a diagnostic to standard error, in colour on a terminal.
pub fn tell(diagnostic: Group) {
    // There is nowhere left to report a failure to write to standard error.
    let _ = writeln!(anstream::stderr(), "{}", Renderer::styled().render(&[diagnostic]));
}

/// A count with its noun: "1 agent", "2 agents".
pub fn counted<N: ToString>(count: N, noun: &str) -> String {
    let count = count.to_string();
    format!("{count} {noun}{}", if count == "1" { "" } else { "s" })
}

/// A number to four significant digits, but never rounded within its whole part.
pub fn rounded(number: f64) -> String {
    let magnitude = number.abs().log10().floor();
    if number != 0.0 && !(-4.0..15.0).contains(&magnitude) {
        return format!("{number:.3e}");
    }
    let text = format!("{number:.*}", (3.0 - magnitude).clamp(1.0, 8.0) as usize);
    text.trim_end_matches('0').trim_end_matches('.').into()
}

/// A place, as a scenario would give it.
pub fn place(coordinates: &[f64]) -> String {
    format!("[{}]", coordinates.iter().map(|&coordinate| rounded(coordinate)).collect::<Vec<_>>().join(", "))
}

/// A command of this program, as a shell must be given it.
pub fn command_line<'a>(arguments: impl IntoIterator<Item = &'a str>) -> String {
    // Only a NUL cannot be quoted, and no path or JSON text holds one.
    shlex::try_join(["dunlin"].into_iter().chain(arguments)).unwrap_or_default()
}
