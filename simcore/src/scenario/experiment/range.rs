//! The numbers between two ends, among which a threshold or the best value is sought.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Change;
use crate::diagnostics::{InputError, quoted};
use crate::scenario::document::value_at;
use crate::scenario::sections::varying::{Quantity, changes_no_result, is_fixed};
use crate::schema::shown;

/// Both ends are included.
#[derive(Serialize, Deserialize, JsonSchema)]
pub(super) struct RangeSection {
    /// A number, or a duration.
    from: Value,
    /// A greater one.
    to: Value,
    /// Whether ratios count and not differences, as for a range from 0.001 to 10.
    #[serde(default)]
    log: bool,
}

/// The values that one path may take. Durations are in seconds.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Range {
    /// Keys joined by dots.
    pub path: String,
    /// The least value.
    pub from: f64,
    /// The greatest.
    pub to: f64,
    /// Whether they are durations.
    pub is_time: bool,
    /// Whether its scale is logarithmic.
    pub is_log: bool,
    /// Whether the path takes only whole numbers, which shows when the scenario is started.
    pub is_whole: bool,
    section: String,
}

impl Range {
    /// Reads each entry of a section's `vary`, in the order of the file.
    pub(super) fn read_all(section: &str, vary: &Value) -> Result<Vec<Self>, InputError> {
        let mut ranges = Vec::new();
        for (path, written) in vary.as_object().into_iter().flatten() {
            if is_fixed(path) || changes_no_result(path) {
                let problem = "expected the path of a number that changes how a run goes";
                return Err(InputError::of_key(path, problem).under("vary"));
            }
            ranges.push(Self::read(section, path, written).map_err(|error| error.under(path).under("vary"))?);
        }
        Ok(ranges)
    }

    fn read(section: &str, path: &str, written: &Value) -> Result<Self, InputError> {
        let RangeSection { from, to, log } = crate::schema::read(&mut written.clone())?;
        let from = Quantity::read_end("from", &from)?;
        let to = Quantity::read_end("to", &to)?;
        if from.number >= to.number {
            return Err(InputError::new("the range is empty: `to` must be greater than `from`"));
        }
        if log && from.number <= 0.0 {
            return Err(InputError::at("from", "a range with `log` must begin above 0"));
        }
        Ok(Self {
            path: path.into(),
            from: from.number,
            to: to.number,
            is_time: from.is_time || to.is_time,
            is_log: log,
            is_whole: false,
            section: section.into(),
        })
    }

    /// The least and the greatest.
    pub fn ends(&self) -> [f64; 2] {
        [self.from, self.to]
    }

    /// A value with a fraction, if nothing in the range says that its path takes those.
    pub fn fraction_to_try(&self) -> Option<f64> {
        (!self.is_time && self.from.fract() == 0.0 && self.to.fract() == 0.0).then_some(self.from + 0.5)
    }

    fn scaled(&self, number: f64) -> f64 {
        if self.is_log { libm::log(number) } else { number }
    }

    /// How far along the range a number lies, from 0 to 1.
    pub fn share_of(&self, number: f64) -> f64 {
        (self.scaled(number) - self.scaled(self.from)) / (self.scaled(self.to) - self.scaled(self.from))
    }

    /// The number that lies this far along, rounded to a ten-thousandth of the range or finer.
    pub fn at(&self, share: f64) -> f64 {
        if share <= 0.0 || share >= 1.0 {
            return if share <= 0.0 { self.from } else { self.to };
        }
        let scaled = self.scaled(self.from) + share * (self.scaled(self.to) - self.scaled(self.from));
        let exact = if self.is_log { libm::exp(scaled) } else { scaled };
        let width = self.to - self.from;
        let size = if self.is_log { exact.min(width) } else { width };
        let exponent = libm::log10(size).floor() as i32 - 4;
        let exponent = match self {
            Self { is_whole: true, .. } => 0,
            Self { is_time: true, .. } => exponent.max(-9),
            _ => exponent,
        };
        // By way of decimal digits, so that the number is as short as it looks.
        let units = (exact / libm::exp10(exponent.into())).round() + 0.0;
        format!("{units}e{exponent}").parse().unwrap_or(exact).clamp(self.from, self.to)
    }

    /// A number as the scenario takes it.
    pub fn value(&self, number: f64) -> Value {
        if !self.is_time && number.fract() == 0.0 {
            return (number as i64).into();
        }
        Quantity { number, is_time: self.is_time }.into()
    }

    /// Sets its path to a number.
    pub fn change(&self, number: f64) -> Change {
        let end = if number == self.to { "to" } else { "from" };
        Change::written_at(&[&self.section, "vary", &self.path, end], &self.path, self.value(number))
    }

    /// The number that a scenario's resolved values have at its path, if they have one.
    pub fn number_in(&self, resolved: &Value) -> Option<f64> {
        Some(Quantity::read(value_at(resolved, &self.path)?)?.number)
    }

    /// A parameter that takes text also takes a number, and makes text of it.
    pub(super) fn check_is_number(&self, resolved: &Value) -> Result<(), InputError> {
        match value_at(resolved, &self.path) {
            Some(value @ Value::String(text))
                if text.parse::<f64>().is_ok() || Quantity::read(value).is_none() =>
            {
                let problem =
                    format!("{} is no number; it holds the text {}", quoted(&self.path), shown(value));
                Err(InputError::of_key(&self.path, problem).under("vary").under(&self.section))
            }
            _ => Ok(()),
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn range(written: Value) -> Range {
        Range::read("tune", "x", &written).unwrap()
    }

    #[test]
    fn numbers_along_a_range_are_short_and_stay_within_its_ends() {
        let plain = range(json!({ "from": -0.1, "to": 0.2 }));
        assert_eq!(
            [-1.0, 1.0 / 3.0, 0.5, 0.123_456_7, 1.0].map(|share| plain.at(share)),
            [-0.1, 0.0, 0.05, -0.062_96, 0.2]
        );
        let log = range(json!({ "from": "1ms", "to": "10s", "log": true }));
        assert_eq!([0.25, 0.375].map(|share| log.value(log.at(share))), ["10ms", "31ms 623us"]);
        assert!((log.share_of(0.1) - 0.5).abs() < 1e-12);
        let whole = Range { is_whole: true, ..range(json!({ "from": 1, "to": 32 })) };
        assert_eq!(whole.value(whole.at(0.3)), json!(10));
    }
}
