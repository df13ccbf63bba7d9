//! The end-to-end and property tests, a module for each behaviour.
#![forbid(unsafe_code)]

mod harness;

mod algorithms;
mod attributes;
mod bad_input;
mod commands;
mod determinism;
mod faults;
mod messages;
mod movement;
mod neighbours;
mod plugin_boundary;
mod radio;
mod ros_maps;
mod scenarios;
mod time;
