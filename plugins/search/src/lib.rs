//! Algorithms that search an area, and the objectives that judge them.
#![forbid(unsafe_code)]

mod aim_random_walk;
mod ant_colony;
mod cells;
mod coverage;
mod find_target;
mod grey_wolf;
mod heatmap_walk;
mod particle_swarm;
mod random_walk;
mod rendezvous;
mod walk;

simcore::export_plugin! {
    /// Takes a small random step on every tick, or on a graph a random edge.
    agent "random_walk" => random_walk::RandomWalk,
    /// Walks straight to one random free place after another.
    agent "aim_random_walk" => aim_random_walk::AimRandomWalk,
    /// Shares trails with those that it meets, and walks to where they have been least.
    agent "heatmap_walk" => heatmap_walk::HeatmapWalk,
    /// Drifts away from its neighbours, and is pulled to the objective once that is known.
    agent "particle_swarm" => particle_swarm::Particle,
    /// Three leaders patrol a zone each and the rest follow them, until all encircle the objective.
    agent "grey_wolf" => grey_wolf::Wolf,
    /// Lays a repelling pheromone, shares its map of it, and walks to where there is least.
    agent "ant_colony" => ant_colony::Ant,
    /// Met when a connected agent comes within a radius of a target, which may be moving.
    objective "find_target" => find_target::FindTarget,
    /// Met when connected agents have been near a share of the free ground.
    objective "coverage" => coverage::Coverage,
    /// Met when all connected agents are within a radius of their centroid.
    objective "rendezvous" => rendezvous::Rendezvous,
}
