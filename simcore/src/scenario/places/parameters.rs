//! The places among a component's parameters, which a `units` key beside them applies to.

use serde_json::{Value, json};

use super::Units;
use crate::diagnostics::InputError;
use crate::export::schema_of;
use crate::scenario::maps::Findings;
use crate::schema::{declares, for_each_point, has_points};
use crate::space::Space;
use crate::values::Point;

/// A component takes `units` if it has places, and no use of its own for that name.
fn takes_units(schema: &Value) -> bool {
    let is_open = schema.get("additionalProperties").is_some_and(|others| others != false);
    has_points(schema) && !is_open && !declares(schema, "units")
}

/// The schema of the `units` key, if a component takes it.
pub(in crate::scenario) fn units_key(schema: &Value) -> Option<Value> {
    takes_units(schema).then(|| {
        json!({ "description": "What its places count. The default is metres.", "enum": schema_of::<Units>()["enum"] })
    })
}

/// Removes `units` from the parameters of a component that takes it.
pub(in crate::scenario) fn take_units(
    params: &mut Value,
    schema: &Value,
) -> Result<Option<Units>, InputError> {
    if params.get("units").is_none() || !takes_units(schema) {
        return Ok(None);
    }
    let written = params.as_object_mut().and_then(|members| members.shift_remove("units"));
    crate::schema::read(&mut written.unwrap_or_default()).map_err(|error| error.under("units"))
}

impl Findings {
    /// Makes the places among the parameters those of the space.
    pub(in crate::scenario) fn locate_parameters(
        &mut self,
        params: &mut Value,
        schema: &Value,
        units: Option<Units>,
        key: &str,
        space: &dyn Space,
    ) -> Result<(), InputError> {
        if (self.projection.is_none() && units.is_none()) || !takes_units(schema) {
            return Ok(());
        }
        let mut paths = Vec::new();
        let mut places = Vec::new();
        for_each_point(params, schema, &mut |path, Point(place), _| {
            paths.push(path.join("."));
            places.push(place);
        });
        self.locate(&mut places, units, key, space)
            .map_err(|bad| InputError::at(&paths[bad.index], bad.problem))?;
        if units.is_some() {
            let mut places = places.into_iter();
            for_each_point(params, schema, &mut |_, _, value| *value = json!(places.next().map(Point)));
        }
        Ok(())
    }
}
