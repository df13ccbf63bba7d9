//! One state in the binary form that `viewer/src/frame.js` reads.
//!
//! It is the length of a JSON header, that header, and then four blocks of little-endian words: a row for
//! each agent, the last reported place of each disconnected one, a row for each item, and the cells of fields.
//! Places count from the space's lowest corner, which keeps single precision enough.

use std::collections::HashMap;

use serde_json::{Value, json};
use simcore::{AttributeValue, ItemState, Vec3};

const DISCONNECTED: u32 = 1 << 16;
const STUCK: u32 = 1 << 17;
const BLIND: u32 = 1 << 18;

pub struct Body {
    pub id: u64,
    pub group: usize,
    pub position: Vec3,
    pub velocity: Vec3,
    /// Only while it is disconnected.
    pub reported: Option<Vec3>,
    pub is_stuck: bool,
    pub is_blind: bool,
}

pub struct Item {
    pub kind: usize,
    pub state: ItemState,
    pub position: Vec3,
    /// An agent's id.
    pub holder: Option<u64>,
}

#[derive(Default)]
pub struct Frame {
    origin: Vec3,
    count: usize,
    rows: Vec<[u8; 4]>,
    reported: Vec<[u8; 4]>,
    item_count: usize,
    items: Vec<[u8; 4]>,
    /// The number that stands for each text.
    texts: HashMap<String, usize>,
}

fn word(number: f64) -> [u8; 4] {
    (number as f32).to_le_bytes()
}

impl Frame {
    pub fn new(origin: Vec3) -> Self {
        Self { origin, ..Self::default() }
    }

    pub fn count(&self) -> usize {
        self.count
    }

    /// Agents must come in the order of their ids.
    pub fn add<'a>(&mut self, body: Body, attributes: impl Iterator<Item = Option<AttributeValue<'a>>>) {
        let flag = |is_set: bool, bit: u32| if is_set { bit } else { 0 };
        let kind = body.group as u32
            | flag(body.reported.is_some(), DISCONNECTED)
            | flag(body.is_stuck, STUCK)
            | flag(body.is_blind, BLIND);
        self.count += 1;
        self.rows.extend([body.id as u32, kind].map(u32::to_le_bytes));
        let position = body.position - self.origin;
        self.rows.extend(position.to_array().map(word));
        self.rows.extend(body.velocity.to_array().map(word));
        if let Some(reported) = body.reported {
            self.reported.extend((reported - self.origin).to_array().map(word));
        }
        for attribute in attributes {
            let next = self.texts.len();
            let number = match attribute {
                Some(AttributeValue::Number(number)) => number,
                Some(AttributeValue::Flag(flag)) => flag.into(),
                Some(AttributeValue::Text(text)) => *self.texts.entry(text.into()).or_insert(next) as f64,
                _ => f64::NAN,
            };
            self.rows.push(word(number));
        }
    }

    pub fn add_item(&mut self, Item { kind, state, position, holder }: Item) {
        self.item_count += 1;
        self.items.extend([kind as u32, state as u32, holder.unwrap_or(0) as u32].map(u32::to_le_bytes));
        self.items.extend((position - self.origin).to_array().map(word));
    }

    pub fn finish(self, mut header: Value, field: &[f64]) -> Vec<u8> {
        let mut texts: Vec<_> = self.texts.into_iter().collect();
        texts.sort_by_key(|&(_, number)| number);
        header["texts"] = texts.into_iter().map(|(text, _)| text).collect();
        header["count"] = json!(self.count);
        header["itemCount"] = json!(self.item_count);
        let mut header = header.to_string().into_bytes();
        header.resize(header.len().next_multiple_of(4), b' ');
        let field: Vec<_> = field.iter().copied().map(word).collect();
        [
            &(header.len() as u32).to_le_bytes(),
            &header[..],
            self.rows.as_flattened(),
            self.reported.as_flattened(),
            self.items.as_flattened(),
            field.as_flattened(),
        ]
        .concat()
    }
}
