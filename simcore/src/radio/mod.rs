//! The built-in communication models, written against the public trait like any other.

mod airtime;
mod channel;
mod ideal;
mod path_loss;

use crate::abi::{ComponentTable, PluginTable};

pub(crate) static MODELS: PluginTable = PluginTable::new(&[
    &ComponentTable::communication::<ideal::Direct>("direct", "Reaches everyone, at any distance."),
    &ComponentTable::communication::<ideal::Range>("range", "Reaches everyone within a fixed distance."),
    &ComponentTable::communication::<path_loss::Radio>(
        "radio",
        "Reaches those who receive enough power, with shadowing, airtime and collisions.",
    ),
]);
