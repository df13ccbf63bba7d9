//! What the reports of all experiments are made of.

mod names;
mod page;
pub mod plot;
mod repeat;
mod wording;

pub use names::Names;
pub use page::{Block, Page, Table, TableCell};
pub use repeat::{failed_runs, repeat_command, repeating};
pub use wording::{estimate_in_words, listed, percent, to_precision_of};
