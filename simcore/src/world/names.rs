//! The names of a world's attributes and metrics, which are all known before the first tick.

use crate::attribute::AttributeKind;
use crate::engine::metrics::{BUILT_IN, STATISTICS};
use crate::input::{InputError, quoted};
use crate::plugin::{Component, Instance};

/// The columns that the tables have whatever the components declare.
const AGENT_COLUMNS: [&str; 12] =
    ["tick", "time_s", "id", "name", "group", "x", "y", "z", "vx", "vy", "vz", "connected"];
const METRIC_COLUMNS: [&str; 3] = ["tick", "time_s", "population"];

#[derive(Default)]
pub(super) struct Columns {
    pub attributes: Vec<(String, AttributeKind)>,
    /// Those that objectives and environments declare.
    declared_metrics: Vec<String>,
}

impl Columns {
    /// An error lies under the index of the role at fault.
    pub fn add_group(&mut self, roles: &[Instance]) -> Result<(), InputError> {
        let mut owners: Vec<(&str, &str)> = Vec::new();
        for (index, component) in roles.iter().map(Instance::component).enumerate() {
            for (name, kind) in component.attributes() {
                let clash = |with: &str| Err(clash(component, name, with).under(index));
                if let Some((_, owner)) = owners.iter().find(|(taken, _)| *taken == name) {
                    return clash(&format!("so does `{owner}` on the same agents"));
                }
                owners.push((name, component.name()));
                match self.attributes.iter().find(|(taken, _)| taken == name) {
                    Some(&(_, other)) if other != kind => {
                        return clash("another group declares it with another type");
                    }
                    Some(_) => {}
                    None if name.is_empty() || AGENT_COLUMNS.contains(&name) => {
                        return clash("the agents table needs that name");
                    }
                    None => self.attributes.push((name.into(), kind)),
                }
            }
        }
        Ok(())
    }

    /// Call it after the groups have been added.
    pub fn add_metrics(&mut self, component: &Component) -> Result<(), InputError> {
        for (name, kind) in component.attributes() {
            if kind == AttributeKind::Text {
                return Err(clash(component, name, "a metric cannot be a text"));
            }
            if METRIC_COLUMNS.contains(&name) || self.metrics().any(|taken| taken == name) {
                return Err(clash(component, name, "the metrics already have that name"));
            }
            self.declared_metrics.push(name.into());
        }
        Ok(())
    }

    /// The attributes that have statistics.
    pub fn numeric(&self) -> impl Iterator<Item = &str> {
        self.attributes.iter().filter(|(_, kind)| *kind != AttributeKind::Text).map(|(name, _)| name.as_str())
    }

    pub fn metrics(&self) -> impl Iterator<Item = String> {
        let statistics =
            self.numeric().flat_map(|name| STATISTICS.map(|statistic| format!("{name}_{statistic}")));
        BUILT_IN.map(String::from).into_iter().chain(statistics).chain(self.declared_metrics.iter().cloned())
    }
}

fn clash(component: &Component, name: &str, with: &str) -> InputError {
    InputError::new(format!("`{}` declares {}, but {with}", component.name(), quoted(name)))
}
