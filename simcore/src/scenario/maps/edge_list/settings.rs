//! What a scenario can say about an edge list, where Dunlin would otherwise guess.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub(crate) struct EdgeListSettings<'s> {
    pub columns: &'s Columns,
    pub skip: Option<usize>,
    pub separator: Option<Separator>,
    pub directed: bool,
}

#[derive(Default, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Columns {
    /// That of the node which an edge leaves.
    pub from: Option<Column>,
    /// That of the node which it leads to.
    pub to: Option<Column>,
    /// That of its length. Without one, an edge of an edge list is one long.
    pub length: Option<Column>,
}

impl Columns {
    pub fn ends(&self) -> Option<[&Column; 2]> {
        self.from.as_ref().zip(self.to.as_ref()).map(Into::into)
    }

    pub(super) fn names(&self) -> impl Iterator<Item = &str> + Clone {
        [&self.from, &self.to, &self.length].into_iter().filter_map(|column| match column {
            Some(Column::Name(name)) => Some(name.trim()),
            _ => None,
        })
    }
}

/// A column's number, from 1, or its heading.
#[derive(PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
pub(crate) enum Column {
    Number(#[schemars(range(min = 1))] usize),
    Name(String),
}

impl fmt::Display for Column {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(f),
            Self::Name(name) => name.fmt(f),
        }
    }
}

#[derive(Clone, Copy, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[repr(u8)]
pub(crate) enum Separator {
    Space = b' ',
    Tab = b'\t',
    Comma = b',',
    Semicolon = b';',
    Bar = b'|',
}

pub(super) fn described(separator: u8) -> String {
    match separator {
        b' ' => "a space".into(),
        b'\t' => "a tab".into(),
        mark => format!("`{}`", char::from(mark)),
    }
}
