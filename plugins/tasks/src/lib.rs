//! Algorithms that go somewhere or work on items, with the environment and the objective for them.
#![forbid(unsafe_code)]

mod auction;
mod errand;
mod explorer;
mod finish_items;
mod forage;
mod go_to;
mod nearest_task;
mod pheromone;

simcore::export_plugin! {
    /// Navigates to a goal, round walls and other bodies.
    agent "go_to" => go_to::GoTo,
    /// Searches for items, carries them home and returns. It lays and follows trails in a `pheromone` environment.
    agent "forage" => forage::Forager,
    /// Explores, and works on the nearest item that it has seen. It is silent.
    agent "nearest_task" => nearest_task::NearestTask,
    /// Explores, shares the items that it sees, and bids for them by the length of its path.
    agent "auction" => auction::Auction,
    /// A field that evaporates, and diffuses but not through walls.
    environment "pheromone" => pheromone::Pheromone,
    /// Met when a share of the items is done.
    objective "finish_items" => finish_items::FinishItems,
}
