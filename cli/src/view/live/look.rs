//! What one page wants to see, and the frame that shows it.

use std::collections::HashMap;

use serde::Deserialize;
use serde_json::{Value, json};
use simcore::{AgentView, Event, EventKind, Name, Time, Vec3, World};

use super::player::Player;
use crate::view::frame::{Body, Frame};

/// More lines than this cannot be told apart.
const MOST_LINES: usize = 5000;
const MOST_LISTED: usize = 200;
const RECENT_EVENTS: usize = 20;
/// A finer field is sampled.
const MOST_FIELD_SIDE: f64 = 512.0;

#[derive(Deserialize)]
pub struct Look {
    selected: Option<u64>,
    links: bool,
    overlays: bool,
    field: Option<String>,
}

impl Look {
    pub fn frame(&self, player: &mut Player, mut header: Value) -> Vec<u8> {
        header["chart"] = player.chart().as_json();
        let world = player.run().world();
        let groups: HashMap<&str, usize> = world.groups().map(|(name, _)| name).zip(0..).collect();
        let (mut frame, mut selected, mut ranges) =
            (Frame::new(world.space().bounds().min()), None, vec![None; groups.len()]);
        let mut last = ("", 0);
        for agent in world.agents() {
            if !std::ptr::eq(last.0, agent.group()) {
                last = (agent.group(), groups[agent.group()]);
                ranges[last.1] = Some([agent.sensing(), agent.reach()]);
            }
            let (id, reported) =
                (agent.id().number(), (!agent.is_connected()).then(|| agent.last_reported_position()));
            let body =
                Body { id, group: last.1, position: agent.position(), velocity: agent.velocity(), reported };
            frame.add(body, world.attributes().map(|(name, _)| agent.attribute(name)));
            selected = selected.or((self.selected == Some(id)).then_some(agent));
        }
        let draws = self.overlays && player.error.is_none();
        let (tiling, cells) = self.field.as_ref().and_then(|name| field(world, name)).unzip();
        let facts = [
            ("tick", json!(world.clock().tick())),
            ("time", json!(world.clock().now().as_secs_f64())),
            ("isPlaying", json!(player.is_playing)),
            ("rate", json!(player.rate)),
            ("ended", json!(player.run().stopped_by())),
            ("error", json!(player.error)),
            ("ranges", json!(ranges)),
            ("objective", objective(world, draws)),
            ("links", json!(self.links.then(|| links(world)).flatten())),
            ("events", latest_messages(player).collect()),
            ("hasAllMessages", json!(player.follows_all_messages())),
            ("selected", json!(selected.map(|agent| inspect(agent, player, draws)))),
            ("field", json!(tiling)),
        ];
        facts.into_iter().for_each(|(key, value)| header[key] = value);
        player.selected = selected.map(|agent| agent.id());
        frame.finish(header, &cells.unwrap_or_default())
    }
}

fn objective(world: &World, draws: bool) -> Value {
    json!(world.objective().map(|outcome| json!({
        "position": outcome.position,
        "met": outcome.met.map(|at| json!({ "tick": at.tick, "time": at.time.as_secs_f64(), "by": outcome.by.as_ref().map(Name::to_string) })),
        "marks": draws.then(|| world.overlay().ok()).flatten().unwrap_or_default(),
    })))
}

/// The ids at both ends of each, unless they are too many.
fn links(world: &World) -> Option<Vec<[u64; 2]>> {
    let own = |agent: AgentView| {
        agent.neighbours().iter().map(|other| [agent.id().number(), other.id().number()]).collect::<Vec<_>>()
    };
    let links = (world.population() <= MOST_LINES)
        .then(|| world.agents().flat_map(own).take(4 * MOST_LINES).collect::<Vec<_>>());
    links.filter(|links| links.len() < 4 * MOST_LINES)
}

/// Those of the last tick's length, or of the last instant.
fn latest_messages(player: &Player) -> impl Iterator<Item = Value> {
    let (world, clock) = (player.run().world(), player.run().world().clock());
    let is_latest =
        move |at: Time| at == clock.now() || clock.now() - at < clock.tick_length().unwrap_or_default();
    let id =
        |name: &Option<Name>| world.agent_named(&name.as_ref()?.to_string()).map(|agent| agent.id().number());
    let latest = player.events.iter().rev().take_while(move |event| is_latest(event.at.time));
    let messages = latest.filter(|event| matches!(event.kind, EventKind::Delivered | EventKind::Lost));
    messages.take(MOST_LINES).map(move |event| json!([event.kind.name(), id(&event.agent), id(&event.other)]))
}

fn inspect(agent: AgentView, player: &Player, draws: bool) -> Value {
    let (name, mut neighbours) = (Some(agent.name()), agent.neighbours());
    neighbours.sort_by_key(AgentView::id);
    let listed = neighbours
        .iter()
        .take(MOST_LISTED)
        .map(|other| json!({ "id": other.id().number(), "name": other.name().to_string() }));
    let own = player.events.iter().rev().filter(|event| event.agent == name || event.other == name);
    let told = |event: &Event| {
        let [agent, other] = [&event.agent, &event.other].map(|party| party.as_ref().map(Name::to_string));
        json!({ "time": event.at.time.as_secs_f64(), "kind": event.kind.name(), "agent": agent, "other": other, "detail": event.detail.as_deref() })
    };
    let overlay = if draws { agent.overlay() } else { Ok(Vec::new()) };
    json!({
        "name": agent.name().to_string(),
        "neighbourCount": neighbours.len(),
        "neighbours": listed.collect::<Vec<_>>(),
        "events": own.take(RECENT_EVENTS).map(told).collect::<Vec<_>>(),
        "marks": overlay.as_deref().unwrap_or_default(),
        "overlayError": overlay.as_ref().err().map(ToString::to_string),
    })
}

/// In three dimensions, it is the layer at half the height.
fn field(world: &World, name: &str) -> Option<(Value, Vec<f64>)> {
    let (bounds, cell) = (world.space().bounds(), world.field_cell_side()?);
    let side = cell * (bounds.size().truncate().max_element() / cell / MOST_FIELD_SIDE).ceil().max(1.0);
    let [columns, rows, _] =
        (bounds.size() / side - 1e-9).ceil().to_array().map(|count| count.max(1.0) as usize);
    let centre = |index: usize| {
        Vec3::new(
            ((index % columns) as f64 + 0.5) * side,
            ((index / columns) as f64 + 0.5) * side,
            bounds.size().z / 2.0,
        )
    };
    let cells =
        (0..columns * rows).map(|index| world.field(name, bounds.clamp(bounds.min() + centre(index))));
    Some((
        json!({ "name": name, "columns": columns, "rows": rows, "side": side }),
        cells.collect::<Option<_>>()?,
    ))
}
