//! An agent as a radio sees it.

use super::geometry::Vec3;
use super::id::AgentId;

/// An agent as a radio sees it.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
#[non_exhaustive]
pub struct Station {
    /// Its id.
    pub id: AgentId,
    /// Where it is.
    pub position: Vec3,
    /// From the sender in whose reach it was found, or else 0.
    pub distance: f64,
    /// Random bits that follow from the seed and its name. Draws that are keyed by them do not depend on ids.
    pub key: u64,
    /// It holds only for the call in which the station was found.
    pub(crate) seat: u32,
    /// False once it is dead or its battery is empty.
    pub is_running: bool,
    /// Whether [a fault](crate::Medium::fault_between) keeps that sender's frames from it.
    pub is_cut_off: bool,
}
