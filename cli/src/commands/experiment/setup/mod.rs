//! All that comes before an experiment's first run.

mod folder;
mod preflight;
mod recheck;
mod source;
mod stored_scenario;
mod study;

pub use folder::check_files;
pub use preflight::Preflight;
pub use source::Source;
pub use stored_scenario::with_copies;
pub use study::Study;
