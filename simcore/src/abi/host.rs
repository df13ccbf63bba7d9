//! What a component may ask of the engine during a call.

use std::ffi::c_void;

use super::indices::{Row, Seat};
use super::items::{ItemAction, ItemFacts, ItemKindFacts, ItemList};
use super::slice::{Sink, Slice, Span, Text};
use crate::values::{AgentId, Bounds, Duration, ItemId, ItemOutcome, Progress, Random, Timer, Vec3};

/// Agents found around one or more places.
#[derive(Clone, Copy)]
#[repr(C)]
pub(crate) struct Found<'a> {
    /// The draft that the first list belongs to.
    pub first: usize,
    /// Where each list starts, and then where the last one ends.
    pub starts: Slice<'a, u32>,
    pub rows: Slice<'a, Row>,
    /// One for each row, or none. Then an offset is the difference of the two positions, taken the
    /// shorter way round on a torus.
    pub offsets: Slice<'a, Vec3>,
}

impl Found<'_> {
    pub const NONE: Self =
        Self { first: 0, starts: Slice::new(&[]), offsets: Slice::new(&[]), rows: Slice::new(&[]) };
}

/// Who a message is for.
#[repr(C)]
pub(crate) struct Address<'a> {
    /// An agent's id, or one of the two values below.
    pub id: u64,
    pub name: Text<'a>,
}

impl Address<'_> {
    pub const EVERYONE: u64 = u64::MAX - 1;
    pub const BY_NAME: u64 = u64::MAX - 2;
}

impl<'a> Address<'a> {
    pub fn of(id: u64) -> Self {
        Self { id, name: Text::of("") }
    }

    pub fn named(name: &'a str) -> Self {
        Self { id: Self::BY_NAME, name: Text::of(name) }
    }
}

/// An agent to add.
#[repr(C)]
pub(crate) struct Birth<'a> {
    pub group: Text<'a>,
    /// Otherwise the host draws a place.
    pub is_placed: bool,
    pub place: Vec3,
    pub velocity: Vec3,
    pub gifts: Slice<'a, Gift>,
    pub bytes: Slice<'a, u8>,
}

/// A state or an attribute that a newborn starts with.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub(crate) struct Gift {
    /// The role's place in its group's list, or the attribute's key.
    pub key: u64,
    /// The attribute's value, as the scene would show it.
    pub number: f64,
    /// The state or the text, in [`Birth::bytes`].
    pub bytes: Span,
    pub is_state: bool,
}

/// The agents whose ids leave this remainder.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub(crate) struct Share {
    pub remainder: u32,
    pub divisor: u32,
}

/// What an asker perceives of an agent beyond its place, and how that agent's rays lie.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub(crate) struct RobotFacts {
    pub velocity: Vec3,
    /// From −π to π. For an agent that keeps none, the direction of its velocity.
    pub heading: f64,
    /// 0 for a point.
    pub radius: f64,
    /// The share of its battery that is left; 1 if it has none.
    pub charge: f64,
    pub ray_range: f64,
    /// The angle from the heading to the first ray, and that from each ray to the next.
    pub first_ray: f64,
    pub ray_spacing: f64,
}

/// One mark of an overlay.
#[repr(C)]
pub(crate) struct Stroke<'a> {
    pub kind: StrokeKind,
    pub label: Text<'a>,
    /// The point, the centre, the line's start or the cell's lowest corner.
    pub from: Vec3,
    /// The line's end or the cell's highest corner.
    pub to: Vec3,
    /// The cell's heat or the circle's radius.
    pub value: f64,
}

/// What a stroke is. The host leaves out a kind that it does not know.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(transparent)]
pub(crate) struct StrokeKind(u32);

impl StrokeKind {
    pub const HEAT: Self = Self(0);
    pub const POINT: Self = Self(1);
    pub const LINE: Self = Self(2);
    pub const CIRCLE: Self = Self(3);
}

/// How a call went wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(transparent)]
pub(crate) struct Trouble(u32);

impl Trouble {
    pub const PANIC: Self = Self(0);
    /// The component gave up, or asked for something that it may not.
    pub const ERROR: Self = Self(1);
    /// The scenario is at fault.
    pub const REFUSAL: Self = Self(2);
}

/// The seat of no agent.
pub(crate) const NO_SEAT: Seat = Seat(u32::MAX);

/// Stands for the draft's own agent where a seat is expected.
pub(crate) const OWN_SEAT: Seat = Seat(u32::MAX - 1);

/// Stands for an agent that has died and is no longer held.
pub(crate) const FORMER_SEAT: Seat = Seat(u32::MAX - 2);

/// Stands for the environment where a seat is expected.
pub(crate) const COMMON_SEAT: Seat = Seat(u32::MAX - 3);

/// The number of no zone.
pub(crate) const NO_ZONE: u32 = u32::MAX;

type Session = *mut c_void;

/// The engine's functions. Each takes [`Call::session`](super::Call::session), on the call's own
/// thread. `draft` is an index into the call's drafts.
#[repr(C)]
pub(crate) struct Host {
    pub size: usize,
    /// Reports why the call is about to return false. `parameter` may be empty.
    pub fail: unsafe extern "C" fn(session: Session, trouble: Trouble, parameter: Text, message: Text),
    /// Lists the neighbours of this draft and of some that follow. Valid until asked again.
    pub neighbours: unsafe extern "C" fn(session: Session, draft: usize, out: *mut Found),
    /// Lists the agents around a place, less the asker, and makes the place one that an agent could
    /// hold. Valid until asked again.
    pub nearby:
        unsafe extern "C" fn(session: Session, draft: usize, place: &mut Vec3, radius: f64, out: *mut Found),
    pub is_free: unsafe extern "C" fn(session: Session, place: &Vec3) -> bool,
    pub is_clear: unsafe extern "C" fn(session: Session, from: &Vec3, to: &Vec3) -> bool,
    pub walls_between: unsafe extern "C" fn(session: Session, from: &Vec3, to: &Vec3) -> u32,
    pub random_free: unsafe extern "C" fn(session: Session, random: &Random, out: &mut Vec3) -> bool,
    pub offset: unsafe extern "C" fn(session: Session, from: &Vec3, to: &Vec3, out: &mut Vec3),
    pub distance: unsafe extern "C" fn(session: Session, from: &Vec3, to: &Vec3) -> f64,
    /// The number of living agents.
    pub population: unsafe extern "C" fn(session: Session, draft: usize) -> u64,
    /// The seat of the agent at this address, [`FORMER_SEAT`] or [`NO_SEAT`].
    pub find: unsafe extern "C" fn(session: Session, draft: usize, address: &Address) -> Seat,
    pub name: unsafe extern "C" fn(session: Session, seat: Seat, out: &Sink),
    /// How many of its group were added before it.
    pub number: unsafe extern "C" fn(session: Session, seat: Seat) -> u64,
    /// Reads a text attribute of a seat, [`OWN_SEAT`] or [`COMMON_SEAT`].
    pub text: unsafe extern "C" fn(session: Session, draft: usize, seat: Seat, key: u64, out: &Sink),
    pub set_text: unsafe extern "C" fn(session: Session, draft: usize, key: u64, text: Text),
    /// Copies a message of the component's own type. False if no agent has the name.
    pub send:
        unsafe extern "C" fn(session: Session, draft: usize, address: &Address, bytes: Slice<u8>) -> bool,
    /// False if a broadcast by this draft would reach no one, so that its bytes do not matter.
    pub may_be_heard: unsafe extern "C" fn(session: Session, draft: usize) -> bool,
    /// A period of zero fires once.
    pub set_timer:
        unsafe extern "C" fn(session: Session, draft: usize, timer: Timer, after: Duration, period: Duration),
    pub cancel_timer: unsafe extern "C" fn(session: Session, draft: usize, timer: Timer),
    /// Adds an agent to those who hear that the objective is met.
    pub tell: unsafe extern "C" fn(session: Session, agent: AgentId),
    /// The number that stands for a reason to lose a message.
    pub reason: unsafe extern "C" fn(session: Session, text: Text) -> u32,
    /// Asks leave to go through the scene's agents, and says which of them the asker may see.
    pub survey: unsafe extern "C" fn(session: Session, draft: usize, with_dead: bool) -> Share,
    /// Whether a place is free and has room for one more.
    pub is_vacant: unsafe extern "C" fn(session: Session, place: &Vec3) -> bool,
    pub random_vacant: unsafe extern "C" fn(session: Session, random: &Random, out: &mut Vec3) -> bool,
    /// Lists the places one step away. Valid until asked again.
    pub adjacent: unsafe extern "C" fn(session: Session, place: &Vec3, out: *mut Slice<Vec3>),
    /// Draws one of the places that `adjacent` lists. False if there is none.
    pub random_adjacent:
        unsafe extern "C" fn(session: Session, place: &Vec3, random: &Random, out: &mut Vec3) -> bool,
    pub spawn: unsafe extern "C" fn(session: Session, draft: usize, birth: &Birth),
    pub kill: unsafe extern "C" fn(session: Session, draft: usize, agent: AgentId),
    /// Sets one of [`Commons::cells`](super::Commons::cells) at the next Apply, or adds to it.
    pub write_cell: unsafe extern "C" fn(session: Session, draft: usize, cell: usize, adds: bool, value: f64),
    /// Adds to the overlay that is being drawn.
    pub draw: unsafe extern "C" fn(session: Session, stroke: &Stroke),
    /// Since revision 1, like all that follow. Describes the agent in a seat, which may be the asker's own.
    pub robot: unsafe extern "C" fn(session: Session, draft: usize, seat: Seat, out: &mut RobotFacts),
    /// Lists the distance that each of the draft's rays reads. Valid until asked again.
    pub rays: unsafe extern "C" fn(session: Session, draft: usize, out: *mut Slice<f64>),
    /// The number of the zone with this name and the box around it, or [`NO_ZONE`].
    pub find_zone: unsafe extern "C" fn(session: Session, name: Text, out: &mut Bounds) -> u32,
    pub is_in_zone: unsafe extern "C" fn(session: Session, zone: u32, place: &Vec3) -> bool,
    /// Describes the kind of item with this number. False if there is none.
    pub item_kind: unsafe extern "C" fn(session: Session, kind: u32, out: *mut ItemKindFacts) -> bool,
    /// How many items of a kind are in the `ItemState` with this value.
    pub count_items: unsafe extern "C" fn(session: Session, kind: u32, state: u32) -> u64,
    /// Valid until asked again.
    pub items:
        unsafe extern "C" fn(session: Session, draft: usize, list: ItemList, out: *mut Slice<ItemFacts>),
    /// It takes effect at the next Apply, as from where the agent is now.
    pub handle_item: unsafe extern "C" fn(session: Session, draft: usize, action: ItemAction, item: ItemId),
    /// What came of a request about an item. False if there was none when the agent last handled any.
    pub item_outcome:
        unsafe extern "C" fn(session: Session, draft: usize, item: ItemId, out: *mut ItemOutcome) -> bool,
    /// Lays an item on a free place at the next Apply. Only an environment may.
    pub add_item: unsafe extern "C" fn(session: Session, kind: u32, place: &Vec3),
    /// That of the shortest way for the asker's body. False if there is none.
    pub path_length: unsafe extern "C" fn(session: Session, from: &Vec3, to: &Vec3, out: &mut f64) -> bool,
    /// Lists the places on that way after its start. Valid until asked again.
    pub path: unsafe extern "C" fn(session: Session, from: &Vec3, to: &Vec3, out: *mut Slice<Vec3>) -> bool,
    /// Works out one tick along that way. The component then moves the draft to `out` with `MOVE_TO`.
    pub navigate: unsafe extern "C" fn(
        session: Session,
        draft: usize,
        to: &Vec3,
        speed: f64,
        out: &mut Vec3,
    ) -> Progress,
    /// The goal that the agent in a seat has started with. False if it has none.
    pub goal: unsafe extern "C" fn(session: Session, seat: Seat, out: &mut Vec3) -> bool,
    /// What the component's `PRECOMPUTE` has answered, or null.
    pub precomputed: unsafe extern "C" fn(session: Session) -> *const c_void,
    /// The number of the group in which the component is a role, or `UINT32_MAX` if it is none.
    pub own_group: unsafe extern "C" fn(session: Session) -> u32,
    /// How many of the draft's neighbours are in a group. False if only going through its list can tell.
    pub count_neighbours:
        unsafe extern "C" fn(session: Session, draft: usize, group: u32, out: &mut u64) -> bool,
}
