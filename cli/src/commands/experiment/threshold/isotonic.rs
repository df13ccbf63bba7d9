//! The share of successes as a function that never rises.

/// The runs at one place, or at several that have been pooled.
#[derive(Clone, Copy)]
pub struct Group {
    pub place: f64,
    pub runs: f64,
    pub successes: f64,
}

impl Group {
    pub fn share(self) -> f64 {
        self.successes / self.runs
    }

    pub fn pooled(self, other: Self) -> Self {
        let runs = self.runs + other.runs;
        let place = self.place + (other.place - self.place) * other.runs / runs;
        Self { place, runs, successes: self.successes + other.successes }
    }

    fn log_likelihood(self, share: f64) -> f64 {
        let term = |count: f64, share: f64| if count > 0.0 { count * simcore::math::log(share) } else { 0.0 };
        term(self.successes, share) + term(self.runs - self.successes, 1.0 - share)
    }
}

/// The most likely such function, by pooling neighbours that break the order. Each pool lies at
/// the mean place of its runs. `groups` are in the order of their places.
pub fn fit(groups: &[Group]) -> Vec<Group> {
    let mut pools: Vec<Group> = Vec::new();
    for &(mut group) in groups {
        while let Some(earlier) = pools.pop_if(|earlier| earlier.share() < group.share()) {
            group = earlier.pooled(group);
        }
        pools.push(group);
    }
    pools
}

/// Where straight lines between the pools of a fit fall through a share, if they do.
pub fn crossing(pools: &[Group], share: f64) -> Option<f64> {
    let &[above, below] =
        pools.array_windows().find(|[above, below]| above.share() >= share && below.share() < share)?;
    let along = (above.share() - share) / (above.share() - below.share());
    Some(above.place + along * (below.place - above.place))
}

/// For each number of groups from none to all, the log-likelihood that just those lie above the share.
pub fn profile(groups: &[Group], share: f64) -> Vec<f64> {
    let of_side = |groups: &[Group], bound: fn(f64, f64) -> f64| -> f64 {
        fit(groups).into_iter().map(|pool| pool.log_likelihood(bound(pool.share(), share))).sum()
    };
    (0..=groups.len())
        .map(|above| of_side(&groups[..above], f64::max) + of_side(&groups[above..], f64::min))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// An isotonic fit's value is the least, over starts, of the greatest mean of a stretch over the place.
    #[test]
    fn the_fit_is_that_of_the_min_max_formula() {
        let random = simcore::Random::new(1);
        for _ in 0..200 {
            let group = |place| {
                let runs = 1 + random.below(9);
                Group { place: f64::from(place), runs: runs as f64, successes: random.below(runs + 1) as f64 }
            };
            let groups: Vec<Group> = (0..8).map(group).collect();
            let mean = |from: usize, to: usize| {
                groups[from..=to].iter().copied().reduce(Group::pooled).unwrap().share()
            };
            let fitted = fit(&groups);
            let by_run: Vec<f64> =
                fitted.iter().flat_map(|pool| vec![pool.share(); pool.runs as usize]).collect();
            for place in 0..8 {
                let greatest = |from| (place..8).map(|to| mean(from, to)).fold(0.0, f64::max);
                let expected = (0..=place).map(greatest).fold(1.0, f64::min);
                let first_run: f64 = groups[..place].iter().map(|group| group.runs).sum();
                assert!((by_run[first_run as usize] - expected).abs() < 1e-12);
            }
        }
    }
}
