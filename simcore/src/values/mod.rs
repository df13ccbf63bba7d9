//! The plain values that plugins and the engine share.

pub(crate) mod angle;
pub(crate) mod attribute;
pub(crate) mod field;
pub(crate) mod geometry;
pub(crate) mod id;
mod item;
pub(crate) mod message;
mod params;
mod progress;
pub(crate) mod random;
mod station;
mod time;

pub use angle::Angle;
pub use attribute::{Attribute, AttributeKind, AttributeType, Declaration};
pub use field::Field;
pub use geometry::{Bounds, Point, SpaceKind, Vec3, xy};
pub use id::{AgentId, GroupId, Timer};
pub use item::{ItemId, ItemOutcome, ItemState};
pub use message::{Message, Received, Reception, Unacknowledged, UnknownAgent};
pub use params::{Parameters, Refusal, State};
pub use progress::Progress;
pub use random::{Draw, Random};
pub use station::Station;
pub use time::{Clock, Duration, DurationError, Time};
