//! The sections of a scenario file, each with its schema and its way into a world.

mod agents;
pub(crate) mod check;
pub(crate) mod choice;
pub(crate) mod faults;
pub(crate) mod file;
pub(crate) mod hardware;
mod items;
pub(crate) mod population;
pub(crate) mod record;
pub(crate) mod space;
mod start;
pub(crate) mod varying;
