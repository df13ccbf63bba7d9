//! A piece of wall, grown by a body's radius so that the body can be taken for a point.

use glam::DVec2;

use super::buckets::box_around;

/// All that is nearer than `radius` to the segment between two ends.
#[derive(Clone, Copy)]
pub(super) struct Capsule {
    pub ends: [DVec2; 2],
    pub radius: f64,
}

impl Capsule {
    pub fn envelope(&self) -> [DVec2; 2] {
        box_around(self.ends[0], self.ends[1], self.radius)
    }

    /// The point of its axis that is nearest to a place.
    #[inline]
    pub fn nearest_to(&self, place: DVec2) -> DVec2 {
        nearest_on(self.ends, place)
    }

    #[inline]
    pub fn holds(&self, place: DVec2) -> bool {
        self.nearest_to(place).distance_squared(place) < self.radius * self.radius
    }

    /// `direction` is that of the segment, and has length 1 unless the segment has none.
    #[inline]
    pub fn meets(&self, segment: [DVec2; 2], direction: DVec2) -> bool {
        let [first, second] = self.ends.map(|end| direction.perp_dot(end - segment[0]));
        if first.min(second) >= self.radius || first.max(second) <= -self.radius {
            return false;
        }
        let [own, other] = nearest_between(self.ends, segment);
        own.distance_squared(other) < self.radius * self.radius
    }

    /// Visits the directions from a circle's centre in which the circle may cross its boundary.
    pub fn each_crossing(&self, centre: DVec2, radius: f64, mut visit: impl FnMut(DVec2)) {
        let mut visit_both = |toward: DVec2, cosine: f64| {
            if cosine.abs() <= 1.0 {
                let sine = (1.0 - cosine * cosine).sqrt();
                [sine, -sine].into_iter().for_each(|sine| visit(toward.rotate(DVec2::new(cosine, sine))));
            }
        };
        for end in self.ends {
            let distance = end.distance(centre);
            let along =
                (distance * distance + radius * radius - self.radius * self.radius) / (2.0 * distance);
            visit_both((end - centre) / distance, along / radius);
        }
        if let Some(normal) = (self.ends[1] - self.ends[0]).perp().try_normalize() {
            for flank in [self.radius, -self.radius] {
                visit_both(normal, (normal.dot(self.ends[0] - centre) + flank) / radius);
            }
        }
    }
}

#[inline]
fn nearest_on([from, to]: [DVec2; 2], place: DVec2) -> DVec2 {
    let along = to - from;
    let reach = (place - from).dot(along);
    if reach <= 0.0 {
        from
    } else if reach >= along.length_squared() {
        to
    } else {
        from + along * (reach / along.length_squared())
    }
}

/// The point of each of two segments that is nearest to the other.
#[inline]
pub(super) fn nearest_between(first: [DVec2; 2], second: [DVec2; 2]) -> [DVec2; 2] {
    let sides_of =
        |line: [DVec2; 2], ends: [DVec2; 2]| ends.map(|end| (line[1] - line[0]).perp_dot(end - line[0]));
    let straddles = |[before, after]: [f64; 2]| before * after < 0.0;
    let [before, after] = sides_of(second, first);
    if straddles([before, after]) && straddles(sides_of(first, second)) {
        let crossing = first[0].lerp(first[1], before / (before - after));
        // Rounding makes segments on one line seem to cross anywhere.
        let on_second = nearest_on(second, crossing);
        if on_second != second[0] && on_second != second[1] {
            return [crossing, on_second];
        }
    }
    let pairs = [
        [first[0], nearest_on(second, first[0])],
        [first[1], nearest_on(second, first[1])],
        [nearest_on(first, second[0]), second[0]],
        [nearest_on(first, second[1]), second[1]],
    ];
    let gap = |[own, other]: [DVec2; 2]| own.distance_squared(other);
    pairs.into_iter().fold(pairs[0], |best, pair| if gap(pair) < gap(best) { pair } else { best })
}
