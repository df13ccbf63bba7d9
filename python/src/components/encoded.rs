//! Bytes that Python has already put into postcard's encoding.

use std::fmt;

use pyo3::prelude::*;
use pyo3::types::PyBytes;
use serde::de::{SeqAccess, Visitor};
use serde::ser::SerializeTuple;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use simcore::Message;

/// It takes no length of its own, so it is as long on the air as the same value from Rust.
pub struct Encoded(pub Vec<u8>);

impl Encoded {
    pub fn of(bytes: &Bound<PyAny>) -> PyResult<Self> {
        Ok(Self(bytes.cast::<PyBytes>()?.as_bytes().into()))
    }

    pub fn bytes<'py>(&self, py: Python<'py>) -> Bound<'py, PyBytes> {
        PyBytes::new(py, &self.0)
    }
}

impl Message for Encoded {
    /// Each script's description has a name in place of this.
    const NAME: &str = "";
}

impl Serialize for Encoded {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut bytes = serializer.serialize_tuple(self.0.len())?;
        self.0.iter().try_for_each(|byte| bytes.serialize_element(byte))?;
        bytes.end()
    }
}

impl<'de> Deserialize<'de> for Encoded {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_tuple(usize::MAX, AllThatIsLeft)
    }
}

struct AllThatIsLeft;

impl<'de> Visitor<'de> for AllThatIsLeft {
    type Value = Encoded;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("bytes")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut bytes: A) -> Result<Encoded, A::Error> {
        // A byte fails to read only at the end.
        Ok(Encoded(std::iter::from_fn(|| bytes.next_element().ok().flatten()).collect()))
    }
}
