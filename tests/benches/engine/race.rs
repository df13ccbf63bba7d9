//! Runs contenders in turn, and prints how they compare.

use crate::contender::{Contender, Sample};

pub struct Race(pub Vec<Contender>);

impl FromIterator<Contender> for Race {
    fn from_iter<I: IntoIterator<Item = Contender>>(contenders: I) -> Self {
        Self(contenders.into_iter().collect())
    }
}

impl Race {
    pub fn run(mut self, rounds: u16) {
        let mut samples: Vec<Vec<Sample>> = self.0.iter().map(|_| Vec::new()).collect();
        for _ in 0..rounds {
            self.0.iter_mut().zip(&mut samples).for_each(|(contender, own)| own.push(contender.sample()));
        }
        samples.iter_mut().for_each(|own| own.sort_by(|a, b| a.nanoseconds.total_cmp(&b.nanoseconds)));
        let median = |own: &[Sample]| own[own.len() / 2].nanoseconds;

        for (contender, own) in self.0.iter().zip(&samples) {
            let (fastest, slowest) = (&own[0], &own[own.len() - 1]);
            let mut notes = vec![format!("{:.0} to {:.0}", fastest.nanoseconds, slowest.nanoseconds)];
            notes.extend(fastest.mean_neighbours.map(|mean| format!("{mean:.1} neighbours")));
            notes.extend(fastest.peak_bytes_per_agent.map(|bytes| format!("{bytes:.0} bytes per agent")));
            if let Some((most, other)) = &contender.target
                && let Some(index) = self.0.iter().position(|contender| contender.label == *other)
            {
                let ratio = median(own) / median(&samples[index]);
                let verdict = if ratio <= *most { "met" } else { "MISSED" };
                notes.push(format!("{ratio:.2} x {other} (target {most}, {verdict})"));
            }
            println!("  {:28} {:8.0} ns   {}", contender.label, median(own), notes.join("; "));
        }
    }
}
