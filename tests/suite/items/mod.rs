//! Items, and the standard components that work on them.

mod bad_input;
mod components;
mod conservation;
mod handling;
mod pheromone;
mod tables;
mod viewer;
