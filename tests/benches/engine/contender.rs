//! One command to time.

use std::io::Read;
use std::process::{Command, Stdio};

use dunlin_tests::{STANDARD, binary, library, root};
use serde_json::Value;
use wait4::Wait4;

pub struct Contender {
    pub label: String,
    command: Command,
    /// The most that it may cost, as a multiple of the contender with this label.
    pub target: Option<(f64, String)>,
}

pub struct Sample {
    /// For one agent on one tick, or in a run without ticks for one delivery.
    pub nanoseconds: f64,
    pub peak_bytes_per_agent: Option<f64>,
    pub mean_neighbours: Option<f64>,
}

impl Contender {
    /// A shipped scenario on one thread, with these changes.
    pub fn scenario(label: &str, file: &str, changes: &[&str]) -> Self {
        let mut command = Command::new(binary());
        command.arg("run").arg(root().join("scenarios").join(file)).args(["--json", "--threads", "1"]);
        for folder in STANDARD {
            command.arg("--plugin").arg(library(folder));
        }
        command.args(changes.iter().flat_map(|change| ["--set", change]));
        Self { label: label.into(), command, target: None }
    }

    pub fn floor(command_line: &str, agents: u32, side: u32, radius: u32, steps: u32) -> Self {
        let mut words = command_line.split_whitespace();
        let mut command = Command::new(words.next().expect("the floor is a command"));
        command.args(words).args([agents, side, radius, steps].map(|number| number.to_string()));
        command.current_dir(root());
        Self { label: "floor".into(), command, target: None }
    }

    pub fn at_most(self, times: f64, other: &str) -> Self {
        Self { target: Some((times, other.into())), ..self }
    }

    pub fn sample(&mut self) -> Sample {
        let mut child = self.command.stdout(Stdio::piped()).spawn().expect("the contender starts");
        let mut output = String::new();
        child.stdout.take().expect("it is piped").read_to_string(&mut output).expect("it prints text");
        let ended = child.wait4().expect("the contender ends");
        assert!(ended.status.success(), "{} failed", self.label);

        let json: Value = serde_json::from_str(&output).expect("it prints JSON");
        let (timing, metrics) = (json.get("timing").unwrap_or(&json), json.get("metrics").unwrap_or(&json));
        let per_delivery = || Some(1e9 * timing["run_s"].as_f64()? / json["messages"]["delivered"].as_f64()?);
        Sample {
            nanoseconds: timing["ns_per_agent_step"].as_f64().or_else(per_delivery).expect("it gives a time"),
            peak_bytes_per_agent: json["population"]
                .as_f64()
                .filter(|&agents| agents >= 1e5)
                .map(|agents| ended.rusage.maxrss as f64 / agents),
            mean_neighbours: metrics["mean_neighbours"].as_f64(),
        }
    }
}
