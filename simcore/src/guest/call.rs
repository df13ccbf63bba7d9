//! One draft of a call, with the scene and the host's functions.

use std::any::Any;
use std::cell::Cell;

use super::guard::give_up;
use super::neighbours::{FoundLists, NeighbourCache, NeighbourIter};
use crate::abi::{
    Address, Body, Call, CopyIndex, FORMER_SEAT, ItemFacts, ItemKindFacts, ItemList, NO_SEAT, RobotFacts,
    Scene, Seat, Sink, Slice,
};
use crate::values::{AgentId, Random, Vec3};

/// Calls one of the host's functions, and unwinds if the host finds fault with the call.
///
/// Only the types of its arguments keep it safe, so the functions that take a raw pointer have
/// methods on [`CallHandle`].
macro_rules! ask {
    ($handle:expr, $function:ident($($argument:expr),*)) => {{
        let handle = $handle;
        #[allow(unsafe_code)]
        // SAFETY: the session came with this table, and a handle cannot leave the call or its thread.
        let answer = unsafe { (handle.call.host.$function)(handle.call.session $(, $argument)*) };
        handle.stop_if_failed();
        answer
    }};
}

pub(crate) use ask;

#[derive(Clone, Copy)]
pub(crate) struct CallHandle<'w> {
    pub call: &'w Call<'w>,
    /// The draft's place among the call's.
    pub index: usize,
    pub draft: &'w Cell<Body>,
    own_keys: &'w [u64],
    /// One for each of `own_keys`.
    own_values: &'w [Cell<f64>],
    /// Shared by the call's drafts.
    lists: &'w NeighbourCache<'w>,
}

/// What an algorithm's `prepare` has answered.
pub(crate) type PreparedAnswer = Box<dyn Any + Send + Sync>;

impl<'w> CallHandle<'w> {
    #[inline]
    pub fn new(call: &'w Call<'w>, index: usize, lists: &'w NeighbourCache<'w>) -> Self {
        let count = call.own_keys.len();
        let first_value = index * call.keys.len() + (call.own_keys.start - call.keys.start) as usize;
        // SAFETY: the host passes spans that lie within the scene's keys.
        let own_keys = unsafe { call.scene.keys.part(call.own_keys.start as usize, count) };
        // SAFETY: the component's keys lie within its group's, and each draft has a value for all of those.
        let own_values = unsafe { call.attributes.part(first_value, count) };
        Self { call, index, draft: &call.drafts.get()[index], own_keys, own_values, lists }
    }

    #[inline]
    pub fn scene(self) -> &'w Scene<'w> {
        self.call.scene
    }

    #[inline]
    pub fn id_of(self, body: &Body) -> AgentId {
        self.scene().id(body.seat)
    }

    #[inline]
    pub fn edit(self, change: impl FnOnce(&mut Body)) {
        // SAFETY: no reference into the cell outlives this line, and `change` only sets fields.
        change(unsafe { &mut *self.draft.as_ptr() });
    }

    #[inline]
    pub fn random(self) -> &'w Random {
        // SAFETY: there is a stream for each member, and only this call holds this member's.
        unsafe { &*self.call.randoms.add(self.draft.get().member.index()) }
    }

    /// The draft's value of one of the attributes that the running component declared.
    #[inline]
    pub fn own_value(self, key: u64) -> Option<&'w Cell<f64>> {
        let mut pairs = self.own_keys.iter().zip(self.own_values);
        pairs.find(|&(&declared, _)| declared == key).map(|(_, value)| value)
    }

    /// The draft's value of any of its attributes.
    #[inline]
    pub fn value(self, key: u64) -> Option<&'w Cell<f64>> {
        self.own_value(key).or_else(|| {
            let column = self.scene().column(self.call.keys, key)?;
            Some(&self.call.attributes.get()[self.index * self.call.keys.len() + column])
        })
    }

    /// Whether the asker's senses can misplace things.
    #[inline]
    pub fn perceives(self) -> bool {
        self.draft.get().has(Body::PERCEIVES)
    }

    /// Which copy of the environment, and of a prepared answer, the asker sees.
    #[inline]
    pub fn copy(self) -> CopyIndex {
        match (self.scene().copies, self.call.copy) {
            (1, _) => CopyIndex(0),
            (copies, Call::BY_ID) => CopyIndex((self.id_of(&self.draft.get()).0 % u64::from(copies)) as u32),
            (_, copy) => copy,
        }
    }

    pub fn prepared(self) -> Option<&'w PreparedAnswer> {
        let answer = self.call.prepared.get().get(self.copy().index())?;
        // SAFETY: the host passes what this table's `PREPARE` hook made, and frees it after the tick.
        unsafe { answer.cast::<PreparedAnswer>().as_ref() }
    }

    pub fn precomputed(self) -> Option<&'w PreparedAnswer> {
        let answer = ask!(self, precomputed());
        // SAFETY: the host passes what this table's `PRECOMPUTE` hook made, and frees it with the world.
        unsafe { answer.cast::<PreparedAnswer>().as_ref() }
    }

    /// Unwinds if the host has found fault with the call. The host keeps its own reason.
    #[inline]
    pub fn stop_if_failed(self) {
        if self.call.has_failed.get() {
            give_up(String::new());
        }
    }
}

/// The host's answers that are valid only until it is asked again, or that several contexts need.
impl<'w> CallHandle<'w> {
    #[inline(always)]
    pub fn neighbours(self) -> NeighbourIter<'w> {
        if !self.lists.get().is_some_and(|lists| lists.cover(self.index)) {
            Self::refill(self.call, self.index, self.lists);
        }
        let lists = self.lists.get().expect("they have been filled");
        lists.of(self.index, self.draft.get().position, self.scene())
    }

    /// Only a later draft refills, and by then the lists of earlier ones are out of scope.
    #[inline(never)]
    fn refill(call: &'w Call<'w>, index: usize, lists: &'w NeighbourCache<'w>) {
        let handle = Self::new(call, index, lists);
        // The host writes straight into the cache. A copy would wait until its whole search has retired.
        // SAFETY: the cache is only ever copied out of, and the host does not call back.
        let lists = unsafe { &mut *lists.as_ptr() }.insert(FoundLists::NONE);
        ask!(handle, neighbours(index, &raw mut lists.found));
        let sensing = call.scene.groups.get()[handle.draft.get().group.index()].sensing;
        lists.finish(call.scene, sensing);
    }

    /// Hands the place and each agent around it to `keep`, before the host can reuse the lists.
    #[inline]
    pub fn near<T>(self, mut place: Vec3, radius: f64, keep: impl Fn(Vec3, Vec3, &'w Body) -> T) -> Vec<T> {
        let mut lists = FoundLists::NONE;
        ask!(self, nearby(self.index, &mut place, radius, &raw mut lists.found));
        let count = lists.found.rows.get().len();
        if count == 0 {
            return Vec::new();
        }
        lists.finish(self.scene(), radius);
        let agents = lists.of(self.index, place, self.scene());
        let mut kept = Vec::with_capacity(count);
        agents.for_each(|(offset, body)| kept.push(keep(place, offset, body)));
        kept
    }

    pub fn adjacent(self, place: Vec3) -> Vec<Vec3> {
        let mut places = Slice::new(&[]);
        ask!(self, adjacent(&place, &raw mut places));
        places.get().to_vec()
    }

    pub fn rays(self) -> Vec<f64> {
        let mut distances = Slice::new(&[]);
        ask!(self, rays(self.index, &raw mut distances));
        distances.get().to_vec()
    }

    #[inline]
    pub fn robot(self, seat: Seat) -> RobotFacts {
        let mut facts = RobotFacts::default();
        ask!(self, robot(self.index, seat, &mut facts));
        facts
    }

    pub fn item_kind(self, number: u32) -> Option<ItemKindFacts<'w>> {
        let mut facts = ItemKindFacts::none();
        ask!(self, item_kind(number, &raw mut facts)).then_some(facts)
    }

    /// Hands each item to `keep`, which must not list items itself.
    pub fn items<T>(self, list: ItemList, keep: impl FnMut(&ItemFacts) -> T) -> Vec<T> {
        let mut items = Slice::new(&[]);
        ask!(self, items(self.index, list, &raw mut items));
        items.get().iter().map(keep).collect()
    }

    pub fn path(self, from: Vec3, to: Vec3) -> Option<Vec<Vec3>> {
        let mut places = Slice::new(&[]);
        ask!(self, path(&from, &to, &raw mut places)).then(|| places.get().to_vec())
    }

    pub fn goal(self, seat: Seat) -> Option<Vec3> {
        let mut goal = Vec3::ZERO;
        ask!(self, goal(seat, &mut goal)).then_some(goal)
    }

    /// The outer `None` is an unknown agent, and the inner one an agent that is no longer held.
    pub fn find(self, address: &Address) -> Option<Option<&'w Body>> {
        match ask!(self, find(self.index, address)) {
            NO_SEAT => None,
            FORMER_SEAT => Some(None),
            seat => Some(Some(self.scene().seated(seat))),
        }
    }

    pub fn name(self, seat: Seat) -> String {
        Sink::collect_text(|sink| ask!(self, name(seat, sink)))
    }

    pub fn text(self, seat: Seat, key: u64) -> String {
        Sink::collect_text(|sink| ask!(self, text(self.index, seat, key, sink)))
    }
}
