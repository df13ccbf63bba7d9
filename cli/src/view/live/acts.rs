//! What the watcher does to agents, kept as faults so that a scenario can repeat it.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::{Value, json};
use simcore::scenario::{Run, Scenario};
use simcore::{Agents, Duration, Fault, Time};

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Act {
    Disconnect,
    Reconnect,
    Kill,
}

pub struct Acts {
    faults: Vec<Value>,
    /// How many of each group a scenario knows by name, since they are there from the start.
    founders: BTreeMap<String, u64>,
}

impl Acts {
    pub fn new(run: &Run) -> Self {
        let groups = run.resolved_values()["agents"].as_object().into_iter().flatten();
        Self {
            faults: Vec::new(),
            founders: groups
                .map(|(name, group)| (name.clone(), group["count"].as_u64().unwrap_or(0)))
                .collect(),
        }
    }

    pub fn len(&self) -> usize {
        self.faults.len()
    }

    /// The current instant is over, so the fault is due a nanosecond later.
    pub fn schedule(&mut self, act: Act, name: &str, run: &mut Run) -> Result<(), String> {
        let agent =
            run.world().agent_named(name).ok_or_else(|| format!("no living agent is named {name}"))?;
        let (group, number) = (agent.group(), agent.number());
        let (agents, written) = if number < self.founders[group] {
            (Agents::named([name]), json!([name]))
        } else {
            (Agents::numbered(group, number), json!({ "group": group, "number": number }))
        };
        let (fault, key) = match act {
            Act::Disconnect => (Fault::disconnect(agents), "disconnect"),
            Act::Reconnect => (Fault::reconnect(agents), "reconnect"),
            Act::Kill => (Fault::kill(agents), "kill"),
        };
        let at = run.world().clock().now() - Time::ZERO + Duration::from_nanos(1);
        run.world_mut().schedule(&fault.at(at)).map_err(|error| error.to_string())?;
        self.faults.push(json!({ "at": at, key: written }));
        Ok(())
    }

    /// The scenario that comes to the run's current state, and that state's digest.
    pub fn offer(&self, run: &Run) -> Value {
        let (mut values, clock) = (run.resolved_values().clone(), run.world().clock());
        values["faults"]
            .as_array_mut()
            .into_iter()
            .for_each(|faults| faults.extend(self.faults.iter().cloned()));
        values["stop"] =
            json!({ "time": clock.now() - Time::ZERO, "on_objective": values["stop"]["on_objective"] });
        values
            .as_object_mut()
            .into_iter()
            .for_each(|keys| keys.retain(|key, _| key != "sweep" && key != "check"));
        json!({ "yaml": Scenario::from_values(values, "").to_yaml(), "tick": clock.tick(), "digest": run.world().digest().ok() })
    }
}
