//! The `record` section.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::diagnostics::{self, InputError};
use crate::engine::observe::events::Topic;
use crate::values::{Duration, Time};
use crate::world::World;

crate::params! {
    /// What goes into the tables.
    pub(crate) struct RecordSection {
        /// States are recorded at every multiple of this number of ticks or this duration, and at the end.
        every: Span = Span::Ticks(1),
        /// No state is recorded before this tick or time.
        from: Span = Span::Ticks(0),
        /// Events to record beside births, deaths, outages, items and the objective.
        events: Vec<EventTopic> = Vec::new(),
        /// The environment's fields to record, in the table `fields`.
        pub fields: Vec<String> = Vec::new(),
        /// Whether the tables give each place's `longitude` and `latitude` too.
        pub degrees: bool = false,
    }
}

/// Without ticks, a number counts instants.
#[derive(Clone, Copy, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
enum Span {
    Ticks(u64),
    Time(Duration),
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum EventTopic {
    Message,
    Proximity,
}

impl RecordSection {
    pub fn topics(&self) -> impl Iterator<Item = Topic> {
        let chosen = self.events.iter().map(|topic| match topic {
            EventTopic::Message => Topic::Message,
            EventTopic::Proximity => Topic::Proximity,
        });
        chosen.chain([Topic::Life])
    }

    pub fn check_fields(&self, world: &World) -> Result<(), InputError> {
        let known: Vec<&str> = world.components().flat_map(|component| component.fields()).collect();
        for (index, name) in self.fields.iter().enumerate() {
            let problem = if known.is_empty() {
                "the scenario has no `environment` that keeps a field".into()
            } else if !known.contains(&name.as_str()) {
                diagnostics::unknown("field", name, known.iter().copied())
            } else if self.fields[..index].contains(name) {
                "it is listed twice".into()
            } else if ["tick", "time_s", "x", "y", "z"].contains(&name.as_str()) {
                "the `fields` table needs that name for a column of its own".into()
            } else {
                continue;
            };
            return Err(InputError::new(problem).under(index).under("fields"));
        }
        Ok(())
    }

    pub fn check_degrees(&self, world: &World, has_projection: bool) -> Result<(), InputError> {
        if !self.degrees {
            return Ok(());
        }
        if !has_projection {
            let problem = "it needs a space whose GeoJSON file is in degrees or Web Mercator";
            return Err(InputError::at("degrees", problem));
        }
        let attributes = world.attributes().map(|(name, _)| name);
        let mut columns = attributes.chain(self.fields.iter().map(String::as_str));
        if let Some(name) = columns.find(|name| ["longitude", "latitude"].contains(name)) {
            let problem =
                format!("an attribute or a field has the name `{name}`, which it needs for a column");
            return Err(InputError::at("degrees", problem));
        }
        Ok(())
    }

    /// `written` is the section as the scenario has it.
    pub fn schedule(&self, written: &Value) -> Result<Schedule, InputError> {
        for (key, span) in [("every", self.every), ("from", self.from)] {
            // Elsewhere a bare number is seconds, but here 2 is ticks, and 2.5 must not quietly differ.
            let has_unit = written[key].as_str().is_some_and(|text| text.ends_with(char::is_alphabetic));
            if matches!(span, Span::Time(_)) && !has_unit {
                return Err(InputError::at(
                    key,
                    "expected a whole number of ticks, or a duration with its unit",
                ));
            }
        }
        if let Span::Ticks(0) | Span::Time(Duration::ZERO) = self.every {
            return Err(InputError::at("every", "expected at least 1 tick, or a duration above 0"));
        }
        Ok(Schedule { every: self.every, from: self.from })
    }
}

/// Which states are recorded.
#[derive(Debug)]
pub(crate) struct Schedule {
    every: Span,
    from: Span,
}

impl Schedule {
    /// `number` is that of the last tick, or without ticks the last instant. `is_numbered` says that it is now.
    pub fn includes(&self, now: Time, number: u64, is_numbered: bool) -> bool {
        let has_begun = match self.from {
            Span::Ticks(first) => number >= first,
            Span::Time(first) => now >= Time::ZERO + first,
        };
        let is_due = match self.every {
            Span::Ticks(ticks) => is_numbered && number.is_multiple_of(ticks),
            Span::Time(interval) => now.as_nanos().is_multiple_of(interval.as_nanos()),
        };
        has_begun && is_due
    }

    /// The first time after this one that it may ask for, if it goes by time.
    pub fn next_time(&self, now: Time) -> Option<Time> {
        let Span::Time(interval) = self.every else { return None };
        let mut nth = now.as_nanos() / interval.as_nanos() + 1;
        if let Span::Time(first) = self.from {
            nth = nth.max(first.as_nanos().div_ceil(interval.as_nanos()));
        }
        Some(Time::ZERO + interval * nth)
    }
}
