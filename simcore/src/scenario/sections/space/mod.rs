//! The `space` section.

mod continuous;
mod graph;
mod grid;
mod map;
mod shape;

use continuous::ContinuousSection;
use graph::GraphSection;
use grid::GridSection;
use serde_json::Value;

use super::choice::Choice;
use crate::diagnostics::{self, InputError};
use crate::export::schema_of;
use crate::scenario::document::Document;
use crate::scenario::error::Mistake;
use crate::scenario::maps::Findings;
use crate::space::{Obstacle, Space};

/// Each type of space, with the schema of its parameters.
pub(crate) fn schemas() -> [(&'static str, Value); 3] {
    [
        ("continuous", schema_of::<ContinuousSection>()),
        ("grid", schema_of::<GridSection>()),
        ("graph", schema_of::<GraphSection>()),
    ]
}

/// A space, and the shapes of its zones by their names.
pub(in crate::scenario) struct Ground {
    pub space: Box<dyn Space>,
    pub zones: Vec<(String, Obstacle)>,
}

/// Makes the space, and leaves `value` with every default filled in and every path absolute.
pub(in crate::scenario) fn read(
    value: &mut Value,
    document: &Document,
    findings: &mut Findings,
) -> Result<Ground, Mistake> {
    let Choice { name, mut params } = Choice::read(value, None)?;
    ["map", "file"].into_iter().for_each(|key| document.make_absolute(params.get_mut(key)));
    let mut zones = None;
    let space: Box<dyn Space> = match name.as_str() {
        "continuous" => {
            let mut section: ContinuousSection = crate::schema::read(&mut params)?;
            zones = section.zones.take();
            Box::new(section.into_space(findings, &mut params)?)
        }
        "grid" => {
            let mut section: GridSection = crate::schema::read(&mut params)?;
            zones = section.zones.take();
            Box::new(section.into_space(findings, &mut params)?)
        }
        "graph" => {
            Box::new(crate::schema::read::<GraphSection>(&mut params)?.into_space(findings, &mut params)?)
        }
        _ => {
            let unknown = diagnostics::unknown("space", &name, schemas().map(|(name, _)| name).into_iter());
            return Err(Choice::at_name(InputError::new(unknown), value).into());
        }
    };
    *value = Choice::written(&name, &params);
    let zones = shape::read_zones(zones.unwrap_or_default(), space.bounds().dimensions() == 2, findings)?;
    Ok(Ground { space, zones })
}

/// Takes each key with what it applies to, and whether it is set for something else.
fn refuse_misplaced(keys: &[(&str, &str, bool)]) -> Result<(), InputError> {
    match keys.iter().find(|&&(.., is_misplaced)| is_misplaced) {
        Some((key, what, _)) => Err(InputError::of_key(key, format!("it applies only to {what}"))),
        None => Ok(()),
    }
}
