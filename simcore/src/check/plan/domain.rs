//! The values that a check may give to one path.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::diagnostics::InputError;
use crate::scenario::sections::varying::Quantity;
use crate::schema::{self, shown};

#[derive(Deserialize, JsonSchema)]
struct Ends {
    from: Value,
    to: Value,
}

/// The values that one path may take, numbered from 0.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) enum Domain {
    Choices(Vec<Value>),
    Whole {
        from: i64,
        to: i64,
    },
    /// Its ends, and between them the multiples of a power of ten.
    Real {
        from: f64,
        to: f64,
        is_time: bool,
    },
}

impl Domain {
    pub fn read(mut written: Value) -> Result<Self, InputError> {
        let Ends { from, to } = match written {
            Value::Array(choices) if choices.is_empty() => {
                return Err(InputError::new("there is no value to choose from"));
            }
            Value::Array(choices) => return Ok(Self::Choices(choices)),
            Value::Object(_) => schema::read(&mut written)?,
            _ => {
                return Err(InputError::new(format!(
                    "expected a list or `{{ from, to }}`, found {}",
                    shown(&written)
                )));
            }
        };
        let from = Quantity::read_end("from", &from)?;
        let to = Quantity::read_end("to", &to)?;
        if from.number > to.number {
            return Err(InputError::new("the range is empty: `to` is less than `from`"));
        }
        Ok(Self::Real { from: from.number, to: to.number, is_time: from.is_time || to.is_time })
    }

    /// The power of ten that cuts a range into 1,000 to 10,000 steps, and the first multiple's number.
    fn grid(from: f64, to: f64) -> (i32, i64) {
        let width = (to - from).max(1e-12 * from.abs()).max(1e-100);
        let exponent = libm::log10(width).floor() as i32 - 3;
        let first = (from / libm::exp10(exponent.into())).floor() as i64;
        (exponent, first)
    }

    pub fn last(&self) -> u64 {
        match *self {
            Self::Choices(ref choices) => choices.len() as u64 - 1,
            Self::Whole { from, to } => to.abs_diff(from),
            Self::Real { from, to, .. } => {
                let (exponent, first) = Self::grid(from, to);
                let last = (to / libm::exp10(exponent.into())).ceil() as i64;
                last.abs_diff(first)
            }
        }
    }

    /// For a real number, how many steps of its grid lie between zero and its first value.
    pub fn origin(&self) -> Option<i64> {
        if let Self::Real { from, to, .. } = *self { Some(Self::grid(from, to).1) } else { None }
    }

    pub fn value(&self, nth: u64) -> Value {
        match *self {
            Self::Choices(ref choices) => choices[nth as usize].clone(),
            Self::Whole { from, .. } => (from + nth as i64).into(),
            Self::Real { from, to, is_time } => {
                let (exponent, first) = Self::grid(from, to);
                let decimal = format!("{}e{exponent}", first + nth as i64);
                let number = decimal.parse().unwrap_or(from).clamp(from, to);
                Quantity { number, is_time }.into()
            }
        }
    }
}
