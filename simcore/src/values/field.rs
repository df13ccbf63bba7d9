//! Numbers that the environment keeps for each cell of the space.

use serde::{Serialize, Serializer};
use xxhash_rust::const_xxh3::xxh3_64;

/// A handle on one of the environment's fields, made once as a constant.
///
/// ```
/// # use simcore::prelude::*;
/// const SCENT: Field = Field::new("scent");
/// ```
///
/// The environment lists it in its `FIELDS`. Any other component, in any library, uses a handle of
/// the same name. Every cell starts at 0.
#[derive(Clone, Copy, Debug)]
pub struct Field {
    pub(crate) name: &'static str,
    pub(crate) key: u64,
}

impl Field {
    /// The handle for this name.
    pub const fn new(name: &'static str) -> Self {
        Self { name, key: key_of(name) }
    }

    /// A handle for a name that is only known at run time, and that errors cannot show.
    #[doc(hidden)]
    pub fn named(name: &str) -> Self {
        Self { name: "", key: key_of(name) }
    }
}

impl Serialize for Field {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name)
    }
}

/// The key by which both sides of the plugin boundary know a field.
pub(crate) const fn key_of(name: &str) -> u64 {
    xxh3_64(name.as_bytes())
}
