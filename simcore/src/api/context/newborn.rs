//! An agent that is yet to be added.

use crate::values::attribute::stored::Stored;
use smallvec::SmallVec;

use crate::abi::{Birth, Gift, Slice, Span, Text};
use crate::values::message::encode;
use crate::values::{Attribute, AttributeType, State, Vec3};

/// The description of a new agent. It gets its id, name and random stream when it is added.
///
/// Each of its group's roles that is given no state runs [`Agent::new`](crate::Agent::new).
#[derive(Clone, Debug)]
#[must_use = "it is born only when it is passed to `spawn`"]
pub struct Newborn<'a> {
    group: &'a str,
    place: Option<Vec3>,
    velocity: Vec3,
    gifts: SmallVec<[Gift; 2]>,
    bytes: SmallVec<[u8; 16]>,
    mistake: Option<String>,
}

impl<'a> Newborn<'a> {
    /// A member of the named group, at rest in a random place that has room.
    #[inline]
    pub fn of(group: &'a str) -> Self {
        Self {
            group,
            place: None,
            velocity: Vec3::ZERO,
            gifts: SmallVec::new(),
            bytes: SmallVec::new(),
            mistake: None,
        }
    }

    /// Sets where it is born, which must be free.
    #[inline]
    pub fn at(mut self, place: Vec3) -> Self {
        self.place = Some(place);
        self
    }

    /// Sets its velocity.
    #[inline]
    pub fn velocity(self, velocity: Vec3) -> Self {
        Self { velocity, ..self }
    }

    /// Gives a copy of this state to the role at this place in its group's list.
    #[inline]
    pub fn state(mut self, role: usize, state: &impl State) -> Self {
        if let Err(error) = encode(state, || true, |bytes| self.give(true, role as u64, 0.0, bytes)) {
            self.mistake = Some(format!("a newborn's state cannot be serialised: {error}"));
        }
        self
    }

    /// Sets an attribute that its group declares, over whatever `new` sets.
    #[inline]
    pub fn set<T: AttributeType>(mut self, attribute: Attribute<T>, value: impl Into<T>) -> Self {
        match value.into().store() {
            Stored::Number(number) => self.give(false, attribute.key, number, &[]),
            Stored::Text(text) => self.give(false, attribute.key, 1.0, text.as_bytes()),
        }
        self
    }

    #[inline]
    fn give(&mut self, is_state: bool, key: u64, number: f64, bytes: &[u8]) {
        let start = self.bytes.len() as u32;
        if !bytes.is_empty() {
            self.bytes.extend_from_slice(bytes);
        }
        self.gifts.push(Gift { key, number, bytes: Span { start, end: self.bytes.len() as u32 }, is_state });
    }

    #[inline]
    pub(crate) fn birth(&self) -> Result<Birth<'_>, &str> {
        self.mistake.as_deref().map_or(Ok(()), Err)?;
        Ok(Birth {
            group: Text::of(self.group),
            is_placed: self.place.is_some(),
            place: self.place.unwrap_or_default(),
            velocity: self.velocity,
            gifts: Slice::new(&self.gifts),
            bytes: Slice::new(&self.bytes),
        })
    }
}
