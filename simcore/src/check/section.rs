//! The `check` section, as it is written.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::condition::Condition;
use super::judge::When;
use super::strategies::FaultKind;
use crate::input::{self, InputError, shown};
use crate::time::{Duration, Time};

crate::params! {
    /// Generated worlds, and what must hold in each.
    pub(crate) struct CheckSection {
        /// How many worlds to judge.
        #[schemars(range(min = 1, max = 10_000_000))]
        pub cases: u32 = 200,
        /// For each path in the scenario, a list of choices, simplest first, or `{ from, to }`.
        pub vary: BTreeMap<String, Value> = BTreeMap::new(),
        /// Faults to add to the scenario's own.
        pub faults: Option<Faults> = None,
        /// Rectangles to add to a continuous space.
        pub obstacles: Option<Obstacles> = None,
        /// What must hold, beside the laws.
        pub expect: Vec<Expectation> = Vec::new(),
        /// A case that takes longer than this on the wall clock counts as a hang.
        pub timeout: Duration = Duration::from_secs(60),
    }
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub(crate) struct Faults {
    #[schemars(length(min = 1), extend("default" = ["disconnect", "kill", "partition", "jam"]))]
    pub kinds: Vec<FaultKind>,
    #[schemars(range(max = 1000))]
    pub up_to: usize,
    /// Every fault begins before this time, and all but kills end by then. By default they may last to the end.
    pub healed_by: Option<Duration>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub(crate) struct Obstacles {
    #[schemars(range(max = 1000))]
    pub up_to: usize,
}

/// One of `always`, `eventually` and `finally`, with a condition such as `population >= 1`.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Expectation {
    always: Option<String>,
    eventually: Option<String>,
    /// For `eventually`, a number of ticks or a duration. The default is the end of the run.
    within: Option<Within>,
    finally: Option<String>,
}

#[derive(Clone, Copy, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
enum Within {
    Ticks(u64),
    Span(Duration),
}

impl Expectation {
    /// Its name, when it must hold and what must, in a run with this summary, tick length and end.
    pub(super) fn resolve(
        &self,
        summary: &Value,
        tick: Option<Duration>,
        end: Option<Time>,
    ) -> Result<(String, When, Condition), InputError> {
        let by = match (self.within, tick) {
            (Some(Within::Ticks(_)), None) => {
                return Err(InputError::at("within", "the clock has no ticks to count; give a duration"));
            }
            (Some(Within::Ticks(ticks)), Some(tick)) => Some(Time::ZERO + tick * ticks),
            (Some(Within::Span(span)), _) => Some(Time::ZERO + span),
            (None, _) => None,
        };
        if let Some((by, end)) = by.zip(end).filter(|(by, end)| by > end) {
            return Err(InputError::at(
                "within",
                format!("that is at {by}, past the end of the run at {end}"),
            ));
        }
        let (key, when, text) = match (&self.always, &self.eventually, &self.finally, by) {
            (Some(text), None, None, None) => ("always", When::Always, text),
            (None, Some(text), None, by) => ("eventually", When::Eventually(by), text),
            (None, None, Some(text), None) => ("finally", When::Finally, text),
            _ => {
                return Err(InputError::new(
                    "expected exactly one of `always`, `eventually` and `finally`; only `eventually` takes a `within`",
                ));
            }
        };
        let condition =
            Condition::parse(text).and_then(|condition| condition.check(summary).map(|()| condition));
        Ok((format!("{key}: {text}"), when, condition.map_err(|problem| InputError::at(key, problem))?))
    }
}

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
            Value::Object(_) => input::read(&mut written)?,
            _ => {
                return Err(InputError::new(format!(
                    "expected a list or `{{ from, to }}`, found {}",
                    shown(&written)
                )));
            }
        };
        let end = |key, value: &Value| {
            let number =
                value.as_f64().or_else(|| Some(value.as_str()?.parse::<Duration>().ok()?.as_secs_f64()));
            let expected = || {
                InputError::at(
                    key,
                    format!("expected a duration, or a number within ±1e15, found {}", shown(value)),
                )
            };
            number.filter(|number| number.abs() <= 1e15).ok_or_else(expected)
        };
        match (end("from", &from)?, end("to", &to)?) {
            (low, high) if low > high => Err(InputError::new("the range is empty: `to` is less than `from`")),
            (low, high) => {
                Ok(Self::Real { from: low, to: high, is_time: from.is_string() || to.is_string() })
            }
        }
    }

    /// The power of ten that cuts a range into 1,000 to 10,000 steps, and the first multiple's number.
    fn grid(from: f64, to: f64) -> (i32, i64) {
        let exponent = (libm::log10((to - from).max(1e-12 * from.abs()).max(1e-100)).floor() as i32) - 3;
        (exponent, (from / libm::exp10(exponent.into())).floor() as i64)
    }

    pub fn last(&self) -> u64 {
        match *self {
            Self::Choices(ref choices) => choices.len() as u64 - 1,
            Self::Whole { from, to } => to.abs_diff(from),
            Self::Real { from, to, .. } => {
                let (exponent, first) = Self::grid(from, to);
                ((to / libm::exp10(exponent.into())).ceil() as i64).abs_diff(first)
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
                let number =
                    format!("{}e{exponent}", first + nth as i64).parse().unwrap_or(from).clamp(from, to);
                Duration::try_from_secs_f64(number)
                    .ok()
                    .filter(|_| is_time)
                    .map_or(number.into(), |span| span.to_string().into())
            }
        }
    }
}
