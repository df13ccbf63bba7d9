//! This program's own file, and how to start it again.

use std::ffi::OsString;
use std::io;
use std::path::PathBuf;
use std::sync::OnceLock;

/// A program that has this library inside it, as Python has its extension module.
pub struct Host {
    /// The file that holds the library.
    pub file: PathBuf,
    /// The program that runs the command.
    pub program: PathBuf,
    /// What that takes before the command's own arguments.
    pub arguments: Vec<OsString>,
}

static HOST: OnceLock<Host> = OnceLock::new();

impl Host {
    /// A process has one, so a second is ignored.
    pub fn install(self) {
        HOST.get_or_init(|| self);
    }
}

/// What a manifest hashes for the bundled plugins.
pub fn path() -> io::Result<PathBuf> {
    HOST.get().map_or_else(std::env::current_exe, |host| Ok(host.file.clone()))
}

/// What workers and Slurm's tasks are started with: a program, and its first arguments.
pub fn command() -> io::Result<(PathBuf, &'static [OsString])> {
    match HOST.get() {
        Some(host) => Ok((host.program.clone(), &host.arguments)),
        None => Ok((std::env::current_exe()?, &[])),
    }
}
