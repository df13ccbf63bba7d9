//! Algorithms that search an area, and the objectives that judge them.
#![forbid(unsafe_code)]

mod aim_random_walk;
mod ant_colony;
mod cells;
mod find_target;
mod random_walk;
mod walk;

simcore::export_plugin! {
    /// Takes a small random step on every tick, or on a graph a random edge.
    agent "random_walk" => random_walk::RandomWalk,
    /// Walks straight to one random free place after another.
    agent "aim_random_walk" => aim_random_walk::AimRandomWalk,
    /// Lays a repelling pheromone, shares its map of it, and walks to where there is least.
    agent "ant_colony" => ant_colony::Ant,
    /// Met when a connected agent comes within a radius of a target, which may be moving.
    objective "find_target" => find_target::FindTarget,
}
