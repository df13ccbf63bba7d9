//! Turns the entries of `expect` into properties, and follows those through a run.

use serde_json::{Value, json};

use super::condition::Condition;
use crate::check::finding::Finding;
use crate::check::monitor::{Monitor, Property, When};
use crate::diagnostics::InputError;
use crate::engine::error::RunError;
use crate::scenario::sections::check::{Expectation, Within};
use crate::scenario::{Run, Scenario, ScenarioError};
use crate::values::{Duration, Time};

/// What must hold in one run.
pub struct Expectations(Vec<Property<Condition>>);

fn summary_of(run: &Run) -> Result<Value, RunError> {
    Ok(json!(run.summary()?))
}

impl Expectations {
    /// Those of a [`Threshold`](crate::internal::Threshold), for a run of this scenario that has not begun.
    pub fn of_threshold(expect: &[Value], scenario: &Scenario, run: &Run) -> Result<Self, ScenarioError> {
        let entries: Vec<Expectation> = crate::schema::read(&mut expect.into())
            .map_err(|error| scenario.document.explain(error.under_path("threshold.expect")))?;
        Self::resolve(&entries, "threshold", scenario, run)
    }

    /// `section` is the one that has the entries.
    pub(super) fn resolve(
        entries: &[Expectation],
        section: &str,
        scenario: &Scenario,
        run: &Run,
    ) -> Result<Self, ScenarioError> {
        let summary = summary_of(run)?;
        let tick = run.world().clock().tick_length();
        let mut properties = Vec::new();
        for (nth, expected) in entries.iter().enumerate() {
            let explain = |error: InputError| {
                scenario.document.explain(error.under(nth).under("expect").under(section))
            };
            properties.push(expected.resolve(&summary, tick, run.end()).map_err(explain)?);
        }
        Ok(Self(properties))
    }

    /// Advances the run until one of them is broken, or to its end.
    pub fn first_broken(&self, run: &mut Run) -> Result<Option<Finding>, RunError> {
        let mut monitor = Monitor::new(&self.0);
        while run.stopped_by().is_none() {
            let is_last = run.advance()?.is_some();
            // A summary is costly, and many states need none.
            let mut summary = None;
            let observed = monitor.observe(run.world(), is_last, |condition| {
                let summary = summary.get_or_insert_with(|| summary_of(run).unwrap_or_default());
                condition.evaluate(summary)
            });
            if let Err(finding) = observed {
                return Ok(Some(finding));
            }
        }
        Ok(None)
    }
}

impl Expectation {
    /// The property that it states about a run with this summary, tick length and end.
    fn resolve(
        &self,
        summary: &Value,
        tick: Option<Duration>,
        end: Option<Time>,
    ) -> Result<Property<Condition>, InputError> {
        let deadline = match (self.within, tick) {
            (Some(Within::Ticks(_)), None) => {
                return Err(InputError::at("within", "the clock has no ticks to count; give a duration"));
            }
            (Some(Within::Ticks(ticks)), Some(tick)) => Some(Time::ZERO + tick * ticks),
            (Some(Within::Span(span)), _) => Some(Time::ZERO + span),
            (None, _) => None,
        };
        if let (Some(deadline), Some(end)) = (deadline, end)
            && deadline > end
        {
            let problem = format!("that is at {deadline}, past the end of the run at {end}");
            return Err(InputError::at("within", problem));
        }
        let (key, when, text) = match (&self.always, &self.eventually, &self.finally, deadline) {
            (Some(text), None, None, None) => ("always", When::Always, text),
            (None, Some(text), None, deadline) => ("eventually", When::Eventually(deadline), text),
            (None, None, Some(text), None) => ("finally", When::Finally, text),
            _ => {
                return Err(InputError::new(
                    "expected exactly one of `always`, `eventually` and `finally`; only `eventually` takes a `within`",
                ));
            }
        };
        let at_key = |problem: String| InputError::at(key, problem);
        let condition = Condition::parse(text).map_err(at_key)?;
        condition.check(summary).map_err(at_key)?;
        Ok(Property { name: format!("{key}: {text}"), when, condition })
    }
}
