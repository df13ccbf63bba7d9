//! What one page wants to see, and the frame that shows it.

use std::collections::HashMap;

use serde::Deserialize;
use serde_json::{Value, json};
use simcore::{AgentView, Event, EventKind, Name, Time, World};

use super::player::Player;
use crate::commands::view::field::FieldSamples;
use crate::commands::view::frame::{Body, Frame, Item};

/// More lines than this cannot be told apart.
const MOST_LINES: usize = 5000;
const MOST_LISTED: usize = 200;
const RECENT_EVENTS: usize = 20;

#[derive(Deserialize)]
pub struct FrameOptions {
    selected: Option<u64>,
    links: bool,
    overlays: bool,
    field: Option<String>,
}

impl FrameOptions {
    pub fn frame(&self, player: &mut Player, mut header: Value) -> Vec<u8> {
        header["chart"] = player.chart().as_json();
        let world = player.run().world();
        let groups: HashMap<&str, usize> = world.groups().map(|(name, _)| name).zip(0..).collect();
        let mut frame = Frame::new(world.space().bounds().min());
        let mut selected = None;
        let mut ranges = vec![None; groups.len()];
        let mut group_name = "";
        let mut group = 0;
        for agent in world.agents() {
            // Agents of one group mostly follow each other, which spares a look-up for each.
            if !std::ptr::eq(group_name, agent.group()) {
                group_name = agent.group();
                group = groups[group_name];
                ranges[group] = Some([agent.sensing(), agent.reach()]);
            }
            let id = agent.id().number();
            let reported = (!agent.is_connected()).then(|| agent.last_reported_position());
            let body = Body {
                id,
                group,
                position: agent.position(),
                velocity: agent.velocity(),
                reported,
                is_stuck: agent.is_stuck(),
                is_blind: agent.is_blind(),
            };
            frame.add(body, world.attributes().map(|(name, _)| agent.attribute(name)));
            if self.selected == Some(id) {
                selected = Some(agent);
            }
        }
        add_items(world, &mut frame);
        let draws = self.overlays && player.error.is_none();
        let (tiling, cells) = self.field.as_ref().and_then(|name| field(world, name)).unzip();
        header["tick"] = json!(world.clock().tick());
        header["time"] = json!(world.clock().now().as_secs_f64());
        header["isPlaying"] = json!(player.is_playing);
        header["rate"] = json!(player.rate);
        header["ended"] = json!(player.run().stopped_by());
        header["error"] = json!(player.error);
        header["ranges"] = json!(ranges);
        header["objective"] = objective(world, draws);
        header["links"] = if self.links { json!(links(world)) } else { Value::Null };
        header["events"] = latest_messages(player).collect();
        header["hasAllMessages"] = json!(player.follows_all_messages());
        header["selected"] = json!(selected.map(|agent| inspect(agent, player, draws)));
        header["field"] = json!(tiling);
        player.selected = selected.map(|agent| agent.id());
        frame.finish(header, &cells.unwrap_or_default())
    }
}

fn objective(world: &World, draws: bool) -> Value {
    let Some(outcome) = world.objective() else { return Value::Null };
    let by = outcome.by.as_ref().map(Name::to_string);
    let met = outcome.met.map(|at| json!({ "tick": at.tick, "time": at.time.as_secs_f64(), "by": by }));
    let marks = if draws { world.overlay().unwrap_or_default() } else { Vec::new() };
    json!({ "position": outcome.position, "met": met, "marks": marks })
}

/// The ids at both ends of each, unless they are too many.
fn links(world: &World) -> Option<Vec<[u64; 2]>> {
    if world.population() > MOST_LINES {
        return None;
    }
    let mut links = Vec::new();
    for agent in world.agents() {
        for other in agent.neighbours() {
            links.push([agent.id().number(), other.id().number()]);
        }
        if links.len() >= 4 * MOST_LINES {
            return None;
        }
    }
    Some(links)
}

/// Those of the last tick's length, or of the last instant.
fn latest_messages(player: &Player) -> impl Iterator<Item = Value> {
    let world = player.run().world();
    let clock = world.clock();
    let is_latest =
        move |at: Time| at == clock.now() || clock.now() - at < clock.tick_length().unwrap_or_default();
    let id = |name: &Option<Name>| {
        let agent = world.agent_named(&name.as_ref()?.to_string())?;
        Some(agent.id().number())
    };
    let latest = player.events.iter().rev().take_while(move |event| is_latest(event.at.time));
    let messages = latest.filter(|event| matches!(event.kind, EventKind::Delivered | EventKind::Lost));
    messages.take(MOST_LINES).map(move |event| json!([event.kind.name(), id(&event.agent), id(&event.other)]))
}

fn inspect(agent: AgentView, player: &Player, draws: bool) -> Value {
    let name = Some(agent.name());
    let mut neighbours = agent.neighbours();
    neighbours.sort_by_key(AgentView::id);
    let listed = neighbours
        .iter()
        .take(MOST_LISTED)
        .map(|other| json!({ "id": other.id().number(), "name": other.name().to_string() }));
    let own = player.events.iter().rev().filter(|event| event.agent == name || event.other == name);
    let as_json = |event: &Event| {
        json!({
            "time": event.at.time.as_secs_f64(),
            "kind": event.kind.name(),
            "agent": event.agent.as_ref().map(Name::to_string),
            "other": event.other.as_ref().map(Name::to_string),
            "detail": event.detail.as_deref(),
        })
    };
    let overlay = if draws { agent.overlay() } else { Ok(Vec::new()) };
    let mut inspection = json!({
        "name": agent.name().to_string(),
        "neighbourCount": neighbours.len(),
        "neighbours": listed.collect::<Vec<_>>(),
        "events": own.take(RECENT_EVENTS).map(as_json).collect::<Vec<_>>(),
        "path": agent.route(),
        "marks": overlay.as_deref().unwrap_or_default(),
        "overlayError": overlay.as_ref().err().map(ToString::to_string),
    });
    if let Some(senses) = senses(agent, player.run().world()) {
        inspection["senses"] = senses;
    }
    inspection
}

/// A point with no hardware has none.
fn senses(agent: AgentView, world: &World) -> Option<Value> {
    let heading = agent.heading()?;
    let rays: Vec<_> = agent.rays().iter().map(|ray| (ray.angle, ray.distance, ray.is_hit)).collect();
    let believed = agent.believed_position();
    let error = believed.map(|place| world.space().offset(agent.position(), place).length());
    Some(json!({ "heading": heading, "rays": rays, "believedPosition": believed, "positionError": error }))
}

fn field(world: &World, name: &str) -> Option<(Value, Vec<f64>)> {
    let samples = FieldSamples::new(world.space().bounds(), world.field_cell_side()?);
    let cells = samples.places().map(|place| world.field(name, place)).collect::<Option<_>>()?;
    Some((samples.describe(name), cells))
}

fn add_items(world: &World, frame: &mut Frame) {
    let kinds: HashMap<&str, usize> = world.item_kinds().zip(0..).collect();
    for item in world.items() {
        let holder = item
            .holder()
            .and_then(|name| world.agent_named(&name.to_string()))
            .map(|agent| agent.id().number());
        frame.add_item(Item {
            kind: kinds[item.kind()],
            state: item.state(),
            position: item.position(),
            holder,
        });
    }
}
