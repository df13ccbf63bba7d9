//! Algorithms that only move.
#![forbid(unsafe_code)]

mod constant_velocity;
mod flocking;
mod still;

simcore::export_plugin! {
    /// Never moves.
    agent "static" => still::Still,
    /// Holds one velocity.
    agent "constant_velocity" => constant_velocity::ConstantVelocity,
    /// Reynolds' boids: steers toward its neighbours, away from the nearest, and along with all.
    agent "flocking" => flocking::Bird,
}
