//! What a swarm works on.

use super::agent::Context;
use super::{Overview, View, Zone};
use crate::abi::{ItemAction, ItemFacts, ItemKindFacts, ItemList};
use crate::api::agent::Agent;
use crate::guest::ask;
use crate::values::{Duration, ItemId, ItemOutcome, ItemState, Refusal, Vec3};

/// An item, as the asker perceives it.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct Item<'w> {
    /// Its id.
    pub id: ItemId,
    /// Its kind.
    pub kind: ItemKind<'w>,
    /// Whether it lies on the ground, is carried or is done.
    pub state: ItemState,
    /// Where it is.
    pub position: Vec3,
    /// The shortest way from the asking agent to it. On a graph, its `x` is the number of hops.
    pub offset: Vec3,
    /// Whether the asking agent is truly near enough to pick it or work on it.
    pub is_in_reach: bool,
}

/// One of the entries of a scenario's `items`.
#[derive(Clone, Copy)]
pub struct ItemKind<'w> {
    view: View<'w>,
    pub(crate) number: u32,
    facts: ItemKindFacts<'w>,
}

impl<'w> ItemKind<'w> {
    /// Its name, such as `food`.
    pub fn name(&self) -> &'w str {
        self.facts.name.host_text()
    }

    /// Its place among the kinds, in the order of their names.
    #[doc(hidden)]
    pub fn number(&self) -> u32 {
        self.number
    }

    /// How near an agent's rim must be.
    pub fn reach(&self) -> f64 {
        self.facts.reach
    }

    /// For how long one agent must work on such an item, if that is what finishes it.
    pub fn work(&self) -> Option<Duration> {
        Some(self.facts.work).filter(|&work| work > Duration::ZERO)
    }

    /// Where such an item must be dropped, if that is what finishes it.
    pub fn deliver_to(&self) -> Option<Zone<'w>> {
        Some(self.facts.deliver_to.host_text())
            .filter(|name| !name.is_empty())
            .and_then(|name| self.view.zone(name))
    }

    /// How many of its items are in a state. Under strict locality, an agent that asks fails the run.
    pub fn count(&self, state: ItemState) -> u64 {
        ask!(self.view.handle, count_items(self.number, state as u32))
    }
}

/// Items.
impl<'w> View<'w> {
    /// Every kind of item, in the order of their names.
    pub fn item_kinds(&self) -> impl Iterator<Item = ItemKind<'w>> + use<'w> {
        let view = *self;
        (0..).map_while(move |number| view.numbered_kind(number))
    }

    /// The kind of item with this name.
    pub fn item_kind(&self, name: &str) -> Option<ItemKind<'w>> {
        self.item_kinds().find(|kind| kind.name() == name)
    }

    /// All items that there have been, as they truly are, in the order of their ids. Under strict
    /// locality, an agent that asks fails the run.
    pub fn all_items(&self) -> Vec<Item<'w>> {
        self.listed_items(ItemList::ALL)
    }

    fn numbered_kind(&self, number: u32) -> Option<ItemKind<'w>> {
        self.handle.item_kind(number).map(|facts| ItemKind { view: *self, number, facts })
    }

    fn listed_items(&self, list: ItemList) -> Vec<Item<'w>> {
        // Items of one kind mostly come together, so the host is seldom asked twice.
        let mut last: Option<ItemKind> = None;
        self.handle.items(list, |&ItemFacts { id, position, offset, kind, state, is_in_reach }| {
            last = last.filter(|last| last.number == kind).or_else(|| self.numbered_kind(kind));
            let kind = last.expect("the host lists only kinds that it has");
            Item { id, kind, state, position, offset, is_in_reach }
        })
    }
}

impl<'w, P> Overview<'w, P> {
    /// The kind of item that a parameter names, or the refusal of that parameter.
    pub fn item_kind_for(&self, parameter: &str, name: &str) -> Result<ItemKind<'w>, Refusal> {
        self.item_kind(name).ok_or_else(|| {
            let names: Vec<String> = self.item_kinds().map(|kind| format!("`{}`", kind.name())).collect();
            let known = if names.is_empty() { "none".into() } else { names.join(", ") };
            Refusal::of(parameter, format!("there is no kind of item named `{name}`; `items` has {known}"))
        })
    }
}

/// Items. What an agent does with one takes effect at the next Apply, as from where it is now.
impl<'w, A: Agent> Context<'w, A> {
    /// The items on the ground within its sensing radius, in the order of their ids. It senses them as it
    /// does [`neighbours`](Self::neighbours).
    pub fn items(&self) -> Vec<Item<'w>> {
        self.listed_items(ItemList::SENSED)
    }

    /// The items that it carries, in the order in which it picked them.
    pub fn carried(&self) -> Vec<Item<'w>> {
        self.listed_items(ItemList::CARRIED)
    }

    /// Picks an item up. Of several who ask at once, a seeded draw gives it to one.
    pub fn pick(&self, item: ItemId) {
        ask!(self.handle, handle_item(self.handle.index, ItemAction::PICK, item));
    }

    /// Puts an item down where it stands. That finishes one which is in the zone to deliver it to.
    pub fn drop(&self, item: ItemId) {
        ask!(self.handle, handle_item(self.handle.index, ItemAction::DROP, item));
    }

    /// Works on an item for this tick. A tick without that, or work on another item, is a break.
    pub fn work_on(&self, item: ItemId) {
        ask!(self.handle, handle_item(self.handle.index, ItemAction::WORK_ON, item));
    }

    /// What came of its request about an item, if there was one when it last handled any.
    pub fn outcome(&self, item: ItemId) -> Option<ItemOutcome> {
        let mut outcome = ItemOutcome::Impossible;
        ask!(self.handle, item_outcome(self.handle.index, item, &mut outcome)).then_some(outcome)
    }
}
