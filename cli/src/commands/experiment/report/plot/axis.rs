//! A chart's scales, and their ticks.

/// About this many ticks suit an axis.
const TICKS: f64 = 6.0;
/// Beyond this, a difference of two numbers may not be finite.
const LARGEST: f64 = 1e300;

pub struct Axis {
    pub title: String,
    low: f64,
    high: f64,
    is_log: bool,
    /// Each with its label.
    pub ticks: Vec<(f64, String)>,
}

impl Axis {
    /// One that ends at round numbers beyond the values.
    pub fn of_values(title: String, values: impl Iterator<Item = f64>) -> Self {
        let (low, high) = extent(values);
        // An axis that nearly reaches zero may as well.
        let low = if low > 0.0 && low < 0.25 * high { 0.0 } else { low };
        let step = Step::for_width(high - low, false);
        let round = |value: f64, outward: fn(f64) -> f64| step.times(outward(step.count_in(value)));
        Self::linear(title, round(low, f64::floor), round(high, f64::ceil), step)
    }

    pub fn of_shares(title: String) -> Self {
        Self::of_values(title, [0.0, 1.0].into_iter())
    }

    /// One that ends at the outermost places. It is logarithmic if most would else crowd at its start.
    pub fn of_places(title: String, places: impl Iterator<Item = f64>) -> Self {
        let mut places: Vec<f64> = places.collect();
        places.sort_by(f64::total_cmp);
        let (low, high) = extent(places.iter().copied());
        let median = places.get(places.len().saturating_sub(1) / 2).copied().unwrap_or(low);
        let is_log = low > 0.0 && high >= 50.0 * low && median < high / 6.0;
        Self::between(title, [low, high], is_log, places.iter().all(|place| place.fract() == 0.0))
    }

    pub fn between(title: String, [low, high]: [f64; 2], is_log: bool, is_whole: bool) -> Self {
        let linear = Self::linear(title, low, high, Step::for_width(high - low, is_whole));
        if !is_log || high < 10.0 * low {
            return Self { is_log, ..linear };
        }
        let decades = low.log10().floor() as i32..=high.log10().ceil() as i32;
        let digits: &[f64] = if high / low <= 1000.0 { &[1.0, 2.0, 5.0] } else { &[1.0] };
        let mut ticks = Vec::new();
        for exponent in decades {
            let values = digits.iter().map(|&digit| Step { digit, exponent }.times(1.0));
            ticks.extend(
                values.filter(|value| (low..=high).contains(value)).map(|value| (value, label(value))),
            );
        }
        Self { is_log, ticks, ..linear }
    }

    /// The first label is at 0, the next at 1, and so on.
    pub fn of_labels(labels: Vec<String>) -> Self {
        let high = labels.len() as f64 - 0.7;
        Self {
            title: String::new(),
            low: -0.3,
            high,
            is_log: false,
            ticks: (0..).map(f64::from).zip(labels).collect(),
        }
    }

    fn linear(title: String, low: f64, high: f64, step: Step) -> Self {
        let counts = step.count_in(low).ceil() as i64..=step.count_in(high).floor() as i64;
        let ticks = counts.map(|count| step.times(count as f64)).map(|value| (value, label(value))).collect();
        Self { title, low, high, is_log: false, ticks }
    }

    /// How far along it a value lies, from 0 to 1.
    pub fn share_of(&self, value: f64) -> f64 {
        let scaled = |value: f64| if self.is_log { value.ln() } else { value };
        ((scaled(value) - scaled(self.low)) / (scaled(self.high) - scaled(self.low))).clamp(0.0, 1.0)
    }
}

/// The least and the greatest. If they are as one, it runs from zero, so that no sign appears that the values lack.
fn extent(values: impl Iterator<Item = f64>) -> (f64, f64) {
    let finite = values.filter(|value| value.abs() < LARGEST).map(|value| (value, value));
    let (low, high) =
        finite.reduce(|(low, high), (value, _)| (low.min(value), high.max(value))).unwrap_or_default();
    let size = low.abs().max(high.abs());
    if size < 1.0 / LARGEST.sqrt() {
        (0.0, 1.0)
    } else if high - low > 1e-9 * size {
        (low, high)
    } else {
        ((1.2 * low).min(0.0), (1.2 * high).max(0.0))
    }
}

/// One, two or five times a power of ten.
#[derive(Clone, Copy)]
struct Step {
    digit: f64,
    exponent: i32,
}

impl Step {
    fn for_width(width: f64, is_whole: bool) -> Self {
        let least = if is_whole { (width / TICKS).max(1.0) } else { width / TICKS };
        let exponent = least.log10().floor() as i32;
        let mut steps = [1.0, 2.0, 5.0].into_iter().map(|digit| Self { digit, exponent });
        steps.find(|step| step.times(1.0) >= least).unwrap_or(Self { digit: 1.0, exponent: exponent + 1 })
    }

    /// By way of decimal digits, so that three tenths are 0.3.
    fn times(self, count: f64) -> f64 {
        format!("{}e{}", count * self.digit + 0.0, self.exponent).parse().unwrap_or_default()
    }

    /// How many steps make a value, without the error of the division.
    fn count_in(self, value: f64) -> f64 {
        let count = value / self.times(1.0);
        if (count - count.round()).abs() < 1e-6 { count.round() } else { count }
    }
}

fn label(value: f64) -> String {
    let size = value.abs();
    if size != 0.0 && !(1e-4..1e9).contains(&size) {
        return format!("{value:e}").replace('-', "−");
    }
    let mut text = size.to_string();
    let mut digits = text.find('.').unwrap_or(text.len());
    while size >= 10_000.0 && digits > 3 {
        digits -= 3;
        text.insert(digits, ',');
    }
    if value < 0.0 { format!("−{text}") } else { text }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels(axis: Axis) -> String {
        axis.ticks.into_iter().map(|(_, label)| label).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn ticks_are_round_numbers_with_no_sign_that_the_values_lack() {
        let of_values = |values: &[f64]| labels(Axis::of_values(String::new(), values.iter().copied()));
        assert_eq!(of_values(&[0.0, 0.0]), "0 0.2 0.4 0.6 0.8 1");
        assert_eq!(of_values(&[300.0, 300.0]), "0 100 200 300 400");
        assert_eq!(of_values(&[-0.1, 0.3 - 0.1]), "−0.1 −0.05 0 0.05 0.1 0.15 0.2");
        assert_eq!(of_values(&[1.2e6, 3.4e6]), "1,000,000 1,500,000 2,000,000 2,500,000 3,000,000 3,500,000");
        assert_eq!(of_values(&[f64::NAN, 0.0, 2e200]), "0 5e199 1e200 1.5e200 2e200");
        let of_places = |places: &[f64]| labels(Axis::of_places(String::new(), places.iter().copied()));
        assert_eq!(of_places(&[0.0, 0.05, 0.1]), "0 0.02 0.04 0.06 0.08 0.1");
        assert_eq!(of_places(&[1.0, 2.0, 3.0]), "1 2 3");
        assert_eq!(of_places(&[1.0, 2.0, 5.0, 10.0, 20.0, 40.0, 80.0]), "1 2 5 10 20 50");
    }
}
