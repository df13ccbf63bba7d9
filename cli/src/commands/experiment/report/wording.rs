//! Numbers and lists as a sentence has them.

use crate::commands::experiment::statistics::Estimate;
use crate::output::rounded;

pub fn percent(share: f64) -> String {
    format!("{:.1}", 100.0 * share)
}

/// "a, b and c", or with more than `most`, "a, b and 7 others".
pub fn listed(items: &[String], most: usize, last_word: &str) -> String {
    match items {
        _ if items.len() > most => {
            format!("{} {last_word} {} others", items[..most - 1].join(", "), items.len() - most + 1)
        }
        [first @ .., last] if !first.is_empty() => format!("{} {last_word} {last}", first.join(", ")),
        _ => items.concat(),
    }
}

/// A number with the digits that two of `width` call for, rounded in the way given.
pub fn to_precision_of(width: f64, number: f64, round: fn(f64) -> f64) -> String {
    let decimals = 1.0 - width.log10().floor();
    if !(-12.0..12.0).contains(&decimals) {
        return rounded(number);
    }
    let decimals = decimals.max(0.0) as usize;
    let scale = 10_f64.powi(decimals as i32);
    let units = number * scale;
    // 0.57 is a little below 57 hundredths.
    let units = if (units - units.round()).abs() < 1e-6 { units.round() } else { round(units) };
    (units / scale + 0.0).to_string()
}

/// "162 s (150 to 175)". The interval is rounded outward.
pub fn estimate_in_words(estimate: Estimate, unit: &str) -> String {
    match estimate.parts() {
        [Some(value), Some(low), Some(high)] if low < high => {
            let shown = |number, round| to_precision_of(high - low, number, round);
            format!(
                "{}{unit} ({} to {})",
                shown(value, f64::round),
                shown(low, f64::floor),
                shown(high, f64::ceil)
            )
        }
        [Some(value), ..] => format!("{}{unit}", rounded(value)),
        _ => "unknown".into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_interval_is_rounded_outward_to_two_digits_of_its_width() {
        let words = |value, low, high| {
            estimate_in_words(Estimate { value: Some(value), low: Some(low), high: Some(high) }, " s")
        };
        assert_eq!(words(0.5623, 0.4987, 0.6211), "0.56 s (0.49 to 0.63)");
        assert_eq!(words(0.6, 0.57, 0.7), "0.6 s (0.57 to 0.7)");
        assert_eq!(words(1_234_567.8, 1_200_000.4, 1_300_000.4), "1234568 s (1200000 to 1300001)");
        assert_eq!(words(-0.0001, -0.5, 0.5), "0 s (-0.5 to 0.5)");
        assert_eq!(words(3.0, 3.0, 3.0), "3 s");
    }
}
