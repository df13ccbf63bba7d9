//! `dunlin._native`, the private module under the Python package.

mod command;
mod components;
mod context;
mod errors;
mod learning;
mod lease;
mod members;
mod package;
mod tables;
mod vector;
mod world;

use pyo3::prelude::*;

#[pymodule(gil_used = true)]
mod _native {
    #[pymodule_export]
    use crate::command::{call, describe_folder, describe_space, install, main, parse_duration, read_table};
    #[pymodule_export]
    use crate::context::{
        Context, Habitat, Influence, Item, Neighbour, Other, Overlay, Overview, Random, View, Zone,
    };
    #[pymodule_export]
    use crate::learning::Worlds;
    #[pymodule_export]
    use crate::members::Members;
    #[pymodule_export]
    use crate::tables::reduce_rows;
    #[pymodule_export]
    use crate::vector::Vec3;
    #[pymodule_export]
    use crate::world::World;

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
