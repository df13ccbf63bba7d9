//! The names of the files in a results folder.

pub const MANIFEST: &str = "manifest.json";
pub const SCENARIO: &str = "scenario.yaml";
/// The hidden folder for locks, and for files that are not whole yet.
pub const PRIVATE: &str = ".dunlin";

pub const RUN_TABLES: [&str; 6] = ["agents", "metrics", "events", "objective", ITEMS, FIELDS];
/// Every run has this many of the first tables, and the others only if it needs them.
pub const USUAL_TABLES: usize = 4;
pub const ITEMS: &str = "items";
pub const FIELDS: &str = "fields";
pub const SUMMARY: &str = "summary.json";
pub const UNFINISHED: &str = "unfinished.json";
pub const CHECKPOINTS: &str = "checkpoints";

pub const SWEEP_TABLES: [&str; 3] = ["runs", "summary", "paired"];
pub const OVER_TIME: &str = "over_time";
pub const THRESHOLD_TABLES: [&str; 3] = ["runs", "points", "thresholds"];
pub const TUNE_TABLES: [&str; 2] = ["runs", "candidates"];
pub const BEST: &str = "best.yaml";
/// That of a threshold or a tuning has this name too.
pub const SWEEP_PLAN: &str = "sweep.json";
pub const JOURNALS: &str = "journals";
pub const REPORT: &str = "report.html";
pub const SLURM_SCRIPT: &str = "slurm/job.sh";
pub const SLURM_JOB: &str = "slurm/job-id";
pub const SLURM_RUNS: &str = "slurm/runs.json";
