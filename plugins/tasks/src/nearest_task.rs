use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use simcore::ItemId;
use simcore::prelude::*;

use crate::errand::{Errand, Params, Stage, nearest_by_path};
use crate::explorer::Explorer;

#[derive(Default, Serialize, Deserialize)]
pub struct NearestTask {
    /// Where it has seen items, as far as it does not know them to be gone.
    seen: BTreeMap<ItemId, Vec3>,
    errand: Option<Errand>,
    explorer: Explorer,
}

impl Agent for NearestTask {
    type Params = Params;
    type Message = ();

    fn check(world: &Overview<Params>) -> Result<(), Refusal> {
        Params::check(world)
    }

    fn new(_: &mut Context<Self>) -> Self {
        Self::default()
    }

    fn step(&mut self, ctx: &mut Context<Self>) {
        let params = ctx.params();
        let mut has_news = false;
        for item in params.sensed(ctx) {
            has_news |= self.seen.insert(item.id, item.position).is_none();
        }
        if has_news && self.errand.as_ref().is_none_or(|errand| errand.busy_since.is_none()) {
            self.choose(ctx);
        }
        match &mut self.errand {
            None => self.explorer.step(ctx, params.speed),
            Some(errand) => {
                if errand.step(ctx, params) == Stage::Over {
                    self.seen.remove(&errand.item);
                    self.choose(ctx);
                }
            }
        }
    }

    fn overlay(&self, _: &Context<Self>, overlay: &Overlay) {
        self.seen.values().for_each(|&place| overlay.point("item that it has seen", place));
    }
}

impl NearestTask {
    fn choose(&mut self, ctx: &Context<Self>) {
        let seen = self.seen.iter().map(|(&item, &place)| (item, place));
        self.errand = nearest_by_path(ctx, seen, |_, _| true).map(|(errand, _)| errand);
    }
}
