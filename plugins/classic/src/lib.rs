//! The models by which agent-based frameworks are compared.
#![forbid(unsafe_code)]

mod schelling;
mod wolf_sheep;

simcore::export_plugin! {
    /// Schelling's segregation: moves away unless enough of its neighbours are of its own group.
    agent "schelling" => schelling::Resident,
    /// Wanders, eats grown grass, breeds and starves.
    agent "sheep" => wolf_sheep::Sheep,
    /// Wanders, eats a sheep in its cell, breeds and starves.
    agent "wolf" => wolf_sheep::Wolf,
    /// Grass in every cell, which grows back some ticks after it is eaten.
    environment "grass" => wolf_sheep::Grass,
}
