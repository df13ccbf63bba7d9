//! Turns the velocity or move on a draft into a legal new position.

use super::effects::Cause;
use crate::abi::Body;
use crate::geometry::{Bounds, SpaceKind, Vec3};
use crate::space::{Grid, Space, Travel, aim};

#[derive(Clone, Copy)]
pub(crate) struct Mover<'a> {
    pub space: &'a dyn Space,
    pub kind: SpaceKind,
    /// The bounds, if nothing within them can stop a move.
    pub open: Option<Bounds>,
    pub is_flat: bool,
    pub is_euclidean: bool,
    pub max_speed: f64,
    /// The tick length in seconds; infinite in a run without ticks.
    pub tick_seconds: f64,
    /// Outside a tick, velocities move nothing.
    pub is_tick: bool,
}

impl Mover<'_> {
    /// Moves the draft, and says whether its position changed.
    #[inline]
    pub fn settle(&self, body: &mut Body, asked: &Vec3) -> Result<bool, Cause> {
        // Most ticks of most agents are a free flight, which needs none of the checks below.
        if let (Some(open), true) = (&self.open, self.is_tick && self.max_speed == f64::INFINITY)
            && !body.has(Body::MOVE_BY | Body::MOVE_TO | Body::PASSING)
            && let (from, to) = (body.position, body.position + body.velocity * self.tick_seconds)
            && open.holds(to) & (!self.is_flat | (body.velocity.z.to_bits() == 0))
        {
            (body.position, body.flags) = (to, body.flags & !Body::STOPPED);
            return Ok(to != from);
        }
        self.settle_with_care(body, *asked)
    }

    #[inline(never)]
    fn settle_with_care(&self, body: &mut Body, asked: Vec3) -> Result<bool, Cause> {
        if body.has(Body::STEERED) {
            body.velocity = capped(self.usable(body.velocity)?, self.max_speed);
        }
        if self.kind == SpaceKind::Graph
            && (body.has(Body::MOVE_BY) || (body.has(Body::STEERED) && body.velocity != Vec3::ZERO))
        {
            return Err(Cause::OffEdges);
        }
        let from = body.position;
        if body.has(Body::JUMP) {
            let place = self.usable(asked)?;
            let is_free = self.space.is_free(place);
            body.position = if is_free { self.space.travel(place, place).place() } else { from };
            body.flags =
                body.flags & !(Body::STOPPED | Body::PASSING) | if is_free { 0 } else { Body::STOPPED };
            body.velocity = Vec3::ZERO;
        } else if body.has(Body::MOVE_BY | Body::MOVE_TO) {
            let asked = self.usable(asked)?;
            let to = if body.has(Body::MOVE_BY) {
                from + asked
            } else if self.is_euclidean {
                asked
            } else {
                aim(self.space, from, asked)
            };
            self.travel(body, self.within_reach(from, to))?;
            if self.is_tick {
                let way = if self.is_euclidean {
                    body.position - from
                } else {
                    self.space.offset(from, body.position)
                };
                body.velocity = way / self.tick_seconds;
                body.flags |= Body::PASSING;
            }
        } else if self.is_tick {
            if body.has(Body::PASSING) {
                body.velocity = Vec3::ZERO;
            }
            body.flags &= !(Body::PASSING | Body::STOPPED);
            if body.velocity != Vec3::ZERO {
                let to = from + body.velocity * self.tick_seconds;
                self.travel(
                    body,
                    if self.kind == SpaceKind::Grid { self.within_reach(from, to) } else { to },
                )?;
            }
        }
        Ok(body.position != from)
    }

    /// Shortens a move to what the group's speed allows.
    #[inline]
    fn within_reach(&self, from: Vec3, to: Vec3) -> Vec3 {
        let farthest = if self.max_speed == 0.0 { 0.0 } else { self.max_speed * self.tick_seconds };
        if farthest == f64::INFINITY || !to.is_finite() {
            return to;
        }
        let step = match self.space.downcast::<Grid>() {
            Some(grid) => grid.shortened(to - from, farthest),
            None if self.kind == SpaceKind::Graph => (to - from) * f64::from(farthest >= 1.0),
            None => capped(to - from, farthest),
        };
        if step == to - from { to } else { from + step }
    }

    #[inline]
    fn usable(&self, vector: Vec3) -> Result<Vec3, Cause> {
        if vector.is_finite() {
            Ok(if self.is_flat { vector.with_z(0.0) } else { vector })
        } else {
            Err(Cause::Move(vector))
        }
    }

    #[inline(always)]
    fn travel(&self, body: &mut Body, to: Vec3) -> Result<(), Cause> {
        if self.open.is_some_and(|open| open.holds(to)) {
            (body.position, body.flags) = (to, body.flags & !Body::STOPPED);
            return Ok(());
        }
        if !to.is_finite() {
            return Err(Cause::Move(to));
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
pub(crate) fn capped(vector: Vec3, longest: f64) -> Vec3 {
    if longest == f64::INFINITY || vector.length() <= longest {
        return vector;
    }
    // Scaling down first keeps a huge vector's length from overflowing.
    (vector / vector.abs().max_element()).normalize() * longest
}
