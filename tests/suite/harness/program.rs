//! Runs the real binary in a folder of its own.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

use super::assert_says;

pub struct Folder(TempDir);

pub struct Finished {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Folder {
    /// A folder that holds this scenario as `s.yaml`.
    pub fn with(scenario: &str) -> Self {
        let folder = Self(TempDir::new().unwrap());
        folder.write("s.yaml", scenario);
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), contents).unwrap();
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(dunlin_tests::binary());
        command.args(arguments).current_dir(self.0.path()).env_remove("DUNLIN_PLUGIN_PATH");
        command
    }

    pub fn dunlin(&self, arguments: &[&str]) -> Finished {
        self.command(arguments).output().unwrap().into()
    }

    /// The JSON of a command that must succeed.
    #[track_caller]
    pub fn json(&self, arguments: &[&str]) -> Value {
        self.dunlin(&[arguments, &["--json"]].concat()).json()
    }

    /// The rows of a CSV file, which must all be as long as its header.
    pub fn table(&self, name: &str) -> Vec<BTreeMap<String, String>> {
        csv::Reader::from_path(self.path(name)).unwrap().deserialize().map(Result::unwrap).collect()
    }
}

impl From<std::process::Output> for Finished {
    fn from(output: std::process::Output) -> Self {
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert!(!stderr.contains("panicked at"), "{stderr}");
        Self { status: output.status.code(), stdout, stderr }
    }
}

impl Finished {
    #[track_caller]
    pub fn json(&self) -> Value {
        assert_eq!(self.status, Some(0), "{}", self.stderr);
        serde_json::from_str(&self.stdout).unwrap()
    }

    #[track_caller]
    pub fn assert_fails(&self, status: i32, saying: &[&str]) {
        assert_eq!(self.status, Some(status), "{}", self.stderr);
        assert_says(&self.stderr, saying);
    }
}
