use serde::{Deserialize, Serialize};
use simcore::ItemState;
use simcore::prelude::*;

#[derive(Serialize, Deserialize)]
pub struct FinishItems;

params! {
    pub struct Params {
        /// The kind of item. The default is all kinds together.
        item: Option<String> = None,
        /// The share of all that there have been which must be done.
        #[schemars(range(min = 0, max = 1))]
        share: f64 = 1.0,
    }
}

impl Objective for FinishItems {
    type Params = Params;

    fn new(world: &mut Overview<Params>) -> Result<Self, Refusal> {
        match &world.params().item {
            Some(name) => world.item_kind_for("item", name).map(|_| Self),
            None if world.item_kinds().next().is_some() => Ok(Self),
            None => Err(Refusal::new("it needs `items` to be finished, and the scenario has none")),
        }
    }

    /// It is not met while there has been no item, since an environment may yet add some.
    fn judge(&mut self, world: &mut Overview<Params>) -> Option<Met> {
        let Params { item, share } = world.params();
        let kinds = || world.item_kinds().filter(|kind| item.as_ref().is_none_or(|name| name == kind.name()));
        let count = |state| kinds().map(|kind| kind.count(state)).sum::<u64>();
        let done = count(ItemState::Done);
        let all = done + count(ItemState::Left) + count(ItemState::Carried);
        (all > 0 && done as f64 / all as f64 >= *share).then(Met::together)
    }
}
