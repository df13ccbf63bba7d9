//! CMA-ES over the unit cube, asked for a whole generation at a time.

use cmaes::{CMAESOptions, DVector};

/// The deviation of the first generation, as a share of each range.
const FIRST_SPREAD: f64 = 0.3;

/// A place in the cube.
pub type Shares = Vec<f64>;

pub struct Optimiser {
    start: Shares,
    population: usize,
    seed: u64,
    /// That of each candidate so far, in the order in which they were drawn.
    costs: Vec<f64>,
}

impl Optimiser {
    pub fn new(start: Shares, population: usize, seed: u64) -> Self {
        Self { start, population, seed, costs: Vec::new() }
    }

    /// The mean that the costs so far lead to, and the candidates of the next generation.
    ///
    /// The crate wants each cost before it shows the next candidate, and its state cannot be copied. So
    /// it is led through the earlier generations again, and given no true costs for the last.
    pub fn ask(&self) -> (Shares, Vec<Shares>) {
        let mut known = self.costs.iter();
        let mut candidates = Vec::new();
        let cost = |point: &DVector<f64>| {
            known.next().copied().unwrap_or_else(|| {
                candidates.push(in_cube(point));
                0.0
            })
        };
        let options = CMAESOptions::new(self.start.clone(), FIRST_SPREAD)
            .population_size(self.population)
            .seed(self.seed);
        let mut strategy = options.build(cost).expect("there is a dimension, and a population of several");
        // Its reasons to stop are for costs with no noise, and so are passed over.
        for _ in 0..self.costs.len() / self.population {
            let _ = strategy.next();
        }
        let mean = in_cube(strategy.mean());
        let _ = strategy.next();
        drop(strategy);
        (mean, candidates)
    }

    /// Takes a cost for each of the candidates. Only their order counts.
    pub fn tell<C: PartialOrd>(&mut self, costs: &[C]) {
        self.costs.extend(costs.iter().map(|own| costs.iter().filter(|&other| other < own).count() as f64));
    }
}

/// The cube is mirrored at its faces, so that the search feels no wall and can still settle on one.
fn in_cube(point: &DVector<f64>) -> Shares {
    let mirrored =
        |share: f64| if share.is_finite() { 1.0 - (share.rem_euclid(2.0) - 1.0).abs() } else { 0.5 };
    point.iter().copied().map(mirrored).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_finds_the_bottom_of_a_narrow_slanting_valley_and_a_face_of_the_cube() {
        let mut optimiser = Optimiser::new(vec![0.5; 3], 8, 1);
        let cost =
            |x: &Shares| 100.0 * (x[0] + x[1] - 0.9).powi(2) + (x[0] - 0.2).powi(2) + (x[2] - 1.0).abs();
        for _ in 0..90 {
            let (_, candidates) = optimiser.ask();
            assert!(
                candidates.len() == 8 && candidates.concat().iter().all(|share| (0.0..=1.0).contains(share))
            );
            optimiser.tell(&candidates.iter().map(cost).collect::<Vec<_>>());
        }
        let (mean, _) = optimiser.ask();
        assert!(
            mean.iter().zip([0.2, 0.7, 1.0]).all(|(found, best)| (found - best).abs() < 0.01),
            "{mean:?}"
        );
    }
}
