//! What a component can read of the environment.

use super::View;
use crate::abi::COMMON_SEAT;
use crate::values::{Attribute, AttributeType, Field, Point, Vec3};

/// The environment, as it was after the last Apply.
impl View<'_> {
    /// One of its attributes, or `None` if that is unset or there is no such attribute.
    pub fn environment<T: AttributeType>(&self, attribute: Attribute<T>) -> Option<T> {
        let scene = self.handle.scene();
        let commons = self.handle.scene().commons;
        let column = scene.column(commons.keys, attribute.key)?;
        let number = commons.values.get()[self.handle.copy().index() * commons.keys.len() + column];
        (!number.is_nan()).then(|| T::restore(number, || self.handle.text(COMMON_SEAT, attribute.key)))
    }

    /// Whether it keeps this field.
    pub fn has_field(&self, field: Field) -> bool {
        self.handle.scene().commons.field_keys.get().contains(&field.key)
    }

    /// The side of its fields' cells, if it keeps any.
    pub fn field_cell_side(&self) -> Option<f64> {
        let commons = self.handle.scene().commons;
        (!commons.field_keys.get().is_empty()).then_some(commons.tiling.side)
    }

    /// The value of a field in the cell that holds a place, or in the nearest to one outside. The
    /// run fails if there is no such field.
    #[inline]
    pub fn field(&self, field: Field, place: Vec3) -> f64 {
        self.handle.scene().commons.cells.read(self.first_cell(field) + self.cell_at(place))
    }

    #[inline]
    pub(crate) fn first_cell(&self, field: Field) -> usize {
        let commons = self.handle.scene().commons;
        let keys = commons.field_keys.get();
        let Some(nth) = keys.iter().position(|&key| key == field.key) else {
            self.fail(format_args!("it used the field `{}`, which no environment here keeps", field.name))
        };
        (self.handle.copy().index() * keys.len() + nth) * commons.tiling.len()
    }

    #[inline]
    pub(crate) fn cell_at(&self, place: Vec3) -> usize {
        if !place.is_finite() {
            self.fail(format_args!("it used a field at {}", Point(place)));
        }
        self.handle.scene().commons.tiling.index(self.wrapped(place))
    }
}
