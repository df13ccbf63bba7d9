//! The consensus-based auction algorithm (CBAA) of Choi, Brunet and How, 2009. Here tasks are found on
//! the way, and a bid lapses unless it is renewed, so that the task of a dead robot is bid for again.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use simcore::ItemId;
use simcore::prelude::*;

use crate::errand::{Errand, Params, Stage, nearest_by_path};
use crate::explorer::Explorer;

/// How often a robot bids, and tells what it knows.
const ROUND: Duration = Duration::from_secs(1);
const BID_LASTS: Duration = Duration::from_secs(10);

#[derive(Default, Serialize, Deserialize)]
pub struct Auction {
    tasks: Tasks,
    /// The task for which it has the best bid that it knows of.
    errand: Option<Errand>,
    explorer: Explorer,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Tasks(BTreeMap<ItemId, Task>);

impl Message for Tasks {
    const NAME: &str = "dunlin.auction";
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Task {
    /// `None` if the item was gone when someone last `looked`.
    place: Option<Vec3>,
    looked: Time,
    best: Option<Bid>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Bid {
    bidder: AgentId,
    cost: f64,
    made: Time,
}

impl Task {
    /// Whether a bid beats the best so far, or is a later one from the same robot.
    fn accepts(&self, bid: Bid, now: Time) -> bool {
        let stands = |bid: &Bid| now - bid.made < BID_LASTS;
        match self.best.filter(stands) {
            Some(best) if best.bidder == bid.bidder => bid.made >= best.made,
            Some(best) => stands(&bid) && (bid.cost, bid.bidder) < (best.cost, best.bidder),
            None => true,
        }
    }
}

impl Agent for Auction {
    type Params = Params;
    type Message = Tasks;

    fn check(world: &Overview<Params>) -> Result<(), Refusal> {
        Params::check(world)
    }

    fn new(ctx: &mut Context<Self>) -> Self {
        let first_round = Duration::from_secs_f64(ctx.rng().between(0.0, ROUND.as_secs_f64()));
        ctx.set_periodic_timer(Timer(0), first_round, ROUND);
        Self::default()
    }

    fn step(&mut self, ctx: &mut Context<Self>) {
        for item in ctx.params().sensed(ctx) {
            self.note(item.id, Some(item.position), ctx.now());
        }
        let Some(errand) = &mut self.errand else { return self.explorer.step(ctx, ctx.params().speed) };
        if errand.step(ctx, ctx.params()) == Stage::Over {
            let item = errand.item;
            self.note(item, None, ctx.now());
            self.errand = None;
        }
    }

    /// The auction phase: it renews its bid, or bids for the nearest task that it can win.
    fn on_timer(&mut self, ctx: &mut Context<Self>, _: Timer) {
        let now = ctx.now();
        let bid = |cost| Bid { bidder: ctx.id(), cost, made: now };
        let won = match self.errand.take() {
            // Work that has begun outbids any path, and the more so the longer it has gone on.
            Some(errand @ Errand { busy_since: Some(since), .. }) => {
                Some((errand, -(now - since).as_secs_f64()))
            }
            Some(errand) => ctx.path_length(ctx.position(), errand.place).map(|length| (errand, length)),
            None => {
                let open = self.tasks.0.iter().filter_map(|(&item, task)| Some((item, task.place?)));
                nearest_by_path(ctx, open, |item, cost| self.tasks.0[&item].accepts(bid(cost), now))
            }
        };
        if let Some((errand, cost)) = won {
            self.tasks.0.entry(errand.item).and_modify(|task| task.best = Some(bid(cost)));
            self.errand = Some(errand);
        }
        if !self.tasks.0.is_empty() {
            ctx.broadcast(&self.tasks);
        }
    }

    /// The consensus phase: it keeps the better bid for each task, and gives its own up if it is outbid.
    fn on_message(&mut self, ctx: &mut Context<Self>, theirs: Received<Tasks>) {
        for (&item, heard) in &theirs.0 {
            let task = self.note(item, heard.place, heard.looked);
            task.best = heard.best.filter(|&bid| task.accepts(bid, ctx.now())).or(task.best);
        }
        let is_lost =
            |task: &Task| task.place.is_none() || task.best.is_some_and(|bid| bid.bidder != ctx.id());
        self.errand.take_if(|errand| is_lost(&self.tasks.0[&errand.item]) && ctx.carried().is_empty());
    }

    fn overlay(&self, _: &Context<Self>, overlay: &Overlay) {
        self.tasks
            .0
            .values()
            .filter_map(|task| task.place)
            .for_each(|place| overlay.point("open task", place));
    }
}

impl Auction {
    /// The latest look at a task counts.
    fn note(&mut self, item: ItemId, place: Option<Vec3>, looked: Time) -> &mut Task {
        let task = self.tasks.0.entry(item).or_insert(Task { place, looked, best: None });
        if looked >= task.looked {
            *task = Task { place, looked, ..*task };
        }
        task
    }
}
