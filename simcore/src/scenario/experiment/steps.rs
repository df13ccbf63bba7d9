//! The values of one of a sweep's paths: a list, or steps from one number to another.

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use crate::diagnostics::InputError;
use crate::scenario::sections::varying::Quantity;
use crate::schema::{self, shown};

pub(super) const MOST_COMBINATIONS: usize = 100_000;

/// Both ends are included. All three are numbers, or durations.
#[derive(Deserialize, JsonSchema)]
struct Steps {
    from: Value,
    to: Value,
    /// The default is 1.
    step: Option<Value>,
}

pub(super) fn read_axis(mut written: Value) -> Result<Vec<Value>, InputError> {
    let values = match written {
        Value::Array(values) => values,
        Value::Object(_) => schema::read::<Steps>(&mut written)?.values()?,
        _ => {
            return Err(InputError::new(format!(
                "expected a list or `{{ from, to, step }}`, found {}",
                shown(&written)
            )));
        }
    };
    if values.is_empty() {
        return Err(InputError::new("there is no value to try"));
    }
    let mut seen = BTreeSet::new();
    for (index, value) in values.iter().enumerate() {
        // 1 and 1.0 are the same value.
        let spelling = value.as_f64().map_or(value.to_string(), |number| number.to_string());
        if !seen.insert(spelling) {
            return Err(InputError::new("this value is listed twice").under(index));
        }
    }
    Ok(values)
}

impl Steps {
    /// Counts in whole units of the last decimal place, so that 0.1 three times is 0.3.
    fn values(self) -> Result<Vec<Value>, InputError> {
        let read = |key: &str, value: &Value| {
            let problem = || format!("expected a number or a duration, found {}", shown(value));
            Quantity::read(value).ok_or_else(|| InputError::at(key, problem()))
        };
        let step = self.step.unwrap_or(1.into());
        let quantities = [read("from", &self.from)?, read("to", &self.to)?, read("step", &step)?];
        let is_time = quantities.iter().any(|quantity| quantity.is_time);
        let decimals = quantities.map(|quantity| quantity.number.to_string());
        let digits = decimals.each_ref().map(|text| text.split_once('.').unwrap_or((text, "")));
        let places = digits.iter().map(|(_, fraction)| fraction.len()).max().unwrap_or(0);
        let in_units =
            |(whole, fraction)| format!("{whole}{fraction:0<places$}").parse::<i64>().map(i128::from);
        let [Ok(from), Ok(to), Ok(step)] = digits.map(in_units) else {
            return Err(InputError::new("its numbers span more than 18 digits; list the values"));
        };
        if step <= 0 || to < from {
            return Err(InputError::new(
                "the range is empty: `step` must be above 0, and `to` no less than `from`",
            ));
        }
        if (to - from) % step != 0 || (to - from) / step >= MOST_COMBINATIONS as i128 {
            return Err(InputError::new(
                "`to` must be a whole number of steps past `from`, and fewer than 100,000",
            ));
        }
        let value = |nth: i128| {
            let units = from + nth * step;
            if places == 0 && !is_time {
                return Value::from(units as i64);
            }
            let number = format!("{units}e-{places}").parse().unwrap_or_default();
            Quantity { number, is_time }.into()
        };
        Ok((0..=(to - from) / step).map(value).collect())
    }
}
