//! Turns the velocity or move on a draft into a legal new position.

use crate::abi::Body;
use crate::geometry::Vec3;
use crate::space::{Space, Travel, aim};

#[derive(Clone, Copy)]
pub(crate) struct Mover<'a> {
    pub space: &'a dyn Space,
    pub is_flat: bool,
    pub max_speed: f64,
    /// The tick length in seconds; infinite in a run without ticks.
    pub tick_seconds: f64,
    /// Outside a tick, velocities move nothing.
    pub is_tick: bool,
}

impl Mover<'_> {
    /// Moves the draft, and says whether its position changed. An error is a vector that is not finite.
    #[inline]
    pub fn settle(&self, body: &mut Body, asked: Vec3) -> Result<bool, Vec3> {
        if body.has(Body::STEERED) {
            body.velocity = capped(self.usable(body.velocity)?, self.max_speed);
        }
        let from = body.position;
        if body.has(Body::MOVE_BY | Body::MOVE_TO) {
            let asked = self.usable(asked)?;
            let to = if body.has(Body::MOVE_BY) { from + asked } else { aim(self.space, from, asked) };
            let farthest = if self.max_speed == 0.0 { 0.0 } else { self.max_speed * self.tick_seconds };
            let step = capped(to - from, farthest);
            self.travel(body, if step == to - from { to } else { from + step })?;
            if self.is_tick {
                body.velocity = self.space.offset(from, body.position) / self.tick_seconds;
                body.flags |= Body::PASSING;
            }
        } else if self.is_tick {
            if body.has(Body::PASSING) {
                body.velocity = Vec3::ZERO;
            }
            body.flags &= !(Body::PASSING | Body::STOPPED);
            if body.velocity != Vec3::ZERO {
                self.travel(body, from + body.velocity * self.tick_seconds)?;
            }
        }
        Ok(body.position != from)
    }

    #[inline]
    fn usable(&self, vector: Vec3) -> Result<Vec3, Vec3> {
        if vector.is_finite() {
            Ok(if self.is_flat { vector.with_z(0.0) } else { vector })
        } else {
            Err(vector)
        }
    }

    #[inline]
    fn travel(&self, body: &mut Body, to: Vec3) -> Result<(), Vec3> {
        if !to.is_finite() {
            return Err(to);
        }
        let travel = self.space.travel(body.position, to);
        body.position = travel.place();
        body.flags = if let Travel::Stopped(_) = travel {
            body.flags | Body::STOPPED
        } else {
            body.flags & !Body::STOPPED
        };
        Ok(())
    }
}

#[inline]
fn capped(vector: Vec3, longest: f64) -> Vec3 {
    if longest == f64::INFINITY || vector.length() <= longest {
        return vector;
    }
    // Scaling down first keeps a huge vector's length from overflowing.
    (vector / vector.abs().max_element()).normalize() * longest
}
