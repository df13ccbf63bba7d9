//! Has runs done by workers, here or on Slurm, and keeps their outcomes in journals.

mod journal;
mod journal_reader;
mod outcome;
pub mod slurm;
mod trial;
mod worker;
mod workers;

pub use journal_reader::{JournalReader, Place};
pub use outcome::{COUNTS, Outcome, RunResult};
pub use trial::{Trial, changes_in, key_of};
pub use worker::{Reply, Request, RunWorker, Started, serve};
pub use workers::Workers;
