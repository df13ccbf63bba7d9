use serde::ser::SerializeTuple;
use serde::{Deserialize, Serialize, Serializer};

/// Goes out as that many zeros and no length prefix, so that airtimes come out round.
#[derive(Deserialize)]
pub struct Filler {
    #[serde(skip)]
    pub bytes: u16,
}

impl Serialize for Filler {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut bytes = serializer.serialize_tuple(self.bytes.into())?;
        for _ in 0..self.bytes {
            bytes.serialize_element(&0_u8)?;
        }
        bytes.end()
    }
}
