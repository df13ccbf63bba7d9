//! Algorithms that only move.
#![forbid(unsafe_code)]

mod constant_velocity;
mod flocking;
mod still;
mod vicsek;
mod waypoints;

simcore::export_plugin! {
    /// Never moves.
    agent "static" => still::Still,
    /// Holds one velocity.
    agent "constant_velocity" => constant_velocity::ConstantVelocity,
    /// Reynolds' boids: steers toward its neighbours, away from the nearest, and along with all.
    agent "flocking" => flocking::Bird,
    /// Vicsek's particles: takes the mean heading of those around it, with noise.
    agent "vicsek" => vicsek::Particle,
    /// Visits a list of points.
    agent "waypoints" => waypoints::Waypoints,
}
