//! The places among a component's parameters, which a `units` key beside them applies to.

use serde_json::{Value, json};

use super::Units;
use crate::diagnostics::InputError;
use crate::export::schema_of;
use crate::scenario::maps::Findings;
use crate::schema::for_each_point;
use crate::space::Space;
use crate::values::Point;

/// The schema of the `units` key, if a component takes it: if it has places, and no use of its own for that name.
pub(in crate::scenario) fn units_key(schema: &Value) -> Option<Value> {
    let is_open = schema.get("additionalProperties").is_some_and(|others| others != false);
    let takes_it = crate::schema::has_points(schema) && !is_open && !crate::schema::declares(schema, "units");
    takes_it.then(|| {
        json!({ "description": "What its places count. The default is metres.", "enum": schema_of::<Units>()["enum"] })
    })
}

impl Findings {
    /// Takes any `units` out of the parameters, and makes their places those of the space.
    pub(in crate::scenario) fn locate_parameters(
        &mut self,
        params: &mut Value,
        schema: &Value,
        key: &str,
        space: &dyn Space,
    ) -> Result<Option<Units>, InputError> {
        if (self.projection.is_none() && params.get("units").is_none()) || units_key(schema).is_none() {
            return Ok(None);
        }
        let written = params.as_object_mut().and_then(|members| members.shift_remove("units"));
        let units: Option<Units> =
            crate::schema::read(&mut written.unwrap_or_default()).map_err(|error| error.under("units"))?;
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
        Ok(units)
    }
}
