//! Finds what each agent senses.

mod lists;
mod perception;
mod proximity;
mod rays;

pub(crate) use lists::{NeighbourLists, NeighbourSlices};
pub(crate) use perception::Perception;
pub(crate) use proximity::Proximity;
pub(crate) use rays::RayCaster;
