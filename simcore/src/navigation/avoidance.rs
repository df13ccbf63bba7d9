//! Optimal reciprocal collision avoidance (ORCA; van den Berg, Guy, Lin and Manocha, 2011).
//!
//! Each body nearby forbids a half-plane of velocities, and the agent takes the allowed velocity that is
//! nearest to the one that it prefers.

use glam::DVec2;

/// The velocities whose part along `normal` is at most `most`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Limit {
    /// Of length 1.
    pub normal: DVec2,
    pub most: f64,
}

/// Another body, as an agent perceives it.
#[derive(Clone, Copy)]
pub(crate) struct Encounter {
    pub offset: DVec2,
    pub velocity: DVec2,
    /// The distance between the centres at which the two touch.
    pub contact: f64,
}

impl Encounter {
    /// Keeps an agent to its own half of the gap for this long. Standing still obeys it, and two that
    /// obey it cannot touch.
    pub fn half_of_gap(&self, seconds: f64) -> Limit {
        const NEARLY_HALF: f64 = 0.49;
        let (normal, distance) = self.offset.normalize_and_length();
        Limit { normal, most: NEARLY_HALF * (distance - self.contact).max(0.0) / seconds }
    }

    /// An agent's share of keeping the two apart for the `horizon`, or of parting them in a `tick` if they touch.
    pub fn reciprocal(&self, own_velocity: DVec2, horizon: f64, tick: f64) -> Limit {
        let closing = own_velocity - self.velocity;
        let room = self.offset.length_squared() - self.contact * self.contact;
        let horizon = if room > 0.0 { horizon } else { tick };
        // The closing velocities that lead to a contact make a cone, whose tip a circle cuts off.
        let from_circle = closing - self.offset / horizon;
        let along = from_circle.dot(self.offset);
        let is_at_tip =
            along < 0.0 && along * along > self.contact * self.contact * from_circle.length_squared();
        let (outward, depth) = if room <= 0.0 || is_at_tip {
            let (outward, distance) = from_circle.normalize_and_length();
            (outward, self.contact / horizon - distance)
        } else {
            // Two that meet head on both keep right.
            let side = if self.offset.perp_dot(closing) > 0.0 { 1.0 } else { -1.0 };
            let flank = self.offset.rotate(DVec2::new(room.sqrt(), side * self.contact)).normalize();
            let outward = flank.perp() * side;
            (outward, -closing.dot(outward))
        };
        // One that stands still cannot be counted on to give way.
        let share = if depth > 0.0 && self.velocity == DVec2::ZERO { 1.0 } else { 0.5 };
        Limit { normal: -outward, most: -own_velocity.dot(outward) - share * depth }
    }
}

/// The velocity nearest to `preferred`, and no faster, within the limits. One that cannot be kept together
/// with those before it is dropped, so the weightiest must come first.
pub(crate) fn nearest_allowed(preferred: DVec2, limits: &[Limit]) -> DVec2 {
    let mut velocity = preferred;
    let mut kept = smallvec::SmallVec::<[Limit; 32]>::new();
    for &limit in limits {
        if velocity.dot(limit.normal) > limit.most {
            let Some(on_edge) = nearest_on_edge(limit, preferred, &kept) else { continue };
            velocity = on_edge;
        }
        kept.push(limit);
    }
    velocity
}

fn nearest_on_edge(edge: Limit, preferred: DVec2, others: &[Limit]) -> Option<DVec2> {
    const PARALLEL: f64 = 1e-9;
    let foot = edge.normal * edge.most;
    let along = edge.normal.perp();
    let square = preferred.length_squared() - edge.most * edge.most;
    let mut last = (square >= 0.0).then(|| square.sqrt())?;
    let mut first = -last;
    for other in others {
        let slope = other.normal.dot(along);
        let room = other.most - other.normal.dot(foot);
        if slope > PARALLEL {
            last = last.min(room / slope);
        } else if slope < -PARALLEL {
            first = first.max(room / slope);
        } else if room < -PARALLEL * preferred.length() {
            return None;
        }
    }
    (first <= last).then(|| foot + along * preferred.dot(along).clamp(first, last))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::values::Random;

    fn vector(random: &Random, longest: f64) -> DVec2 {
        random.direction(2).truncate() * random.between(0.0, longest)
    }

    #[test]
    fn no_allowed_velocity_on_a_fine_grid_is_nearer_than_the_one_chosen() {
        let random = Random::new(0);
        for _ in 0..200 {
            let limit = |_| Limit { normal: random.direction(2).truncate(), most: random.between(0.0, 0.8) };
            let limits: Vec<Limit> = (0..6).map(limit).collect();
            let preferred = random.direction(2).truncate();
            let is_allowed = |velocity: &DVec2| {
                velocity.length() < 1.0 + 1e-9
                    && limits.iter().all(|limit| velocity.dot(limit.normal) < limit.most + 1e-9)
            };
            let chosen = nearest_allowed(preferred, &limits);
            let grid =
                (-40..=40).flat_map(|x| (-40..=40).map(move |y| DVec2::new(x.into(), y.into()) / 40.0));
            assert!(is_allowed(&chosen));
            assert!(
                grid.filter(is_allowed)
                    .all(|other| other.distance(preferred) > chosen.distance(preferred) - 1e-9)
            );
        }
    }

    #[test]
    fn two_that_keep_their_reciprocal_limits_do_not_touch_within_the_horizon() {
        const HORIZON: f64 = 2.0;
        let random = Random::new(1);
        let mut on_collision_course = 0;
        for _ in 0..5000 {
            let offset = random.direction(2).truncate() * random.between(1.01, 3.0);
            let velocities = [vector(&random, 1.5), vector(&random, 1.5)];
            let nearest = |closing: DVec2| {
                let time = (offset.dot(closing) / closing.length_squared()).clamp(0.0, HORIZON);
                (offset - closing * time).length()
            };
            let obeying = |own: usize, offset: DVec2| {
                let other = Encounter { offset, velocity: velocities[1 - own], contact: 1.0 };
                let Limit { normal, most } = other.reciprocal(velocities[own], HORIZON, 0.1);
                let wish = vector(&random, 1.5);
                wish - normal * (wish.dot(normal) - most).max(0.0)
            };
            on_collision_course += usize::from(nearest(velocities[0] - velocities[1]) < 1.0);
            assert!(nearest(obeying(0, offset) - obeying(1, -offset)) > 1.0 - 1e-9);
        }
        assert!(on_collision_course > 300);
    }
}
