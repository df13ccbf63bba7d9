//! Reads a run's tables side by side, one state at a time.

use std::collections::{BTreeMap, HashMap};

use serde_json::{Value, json};
use simcore::{AttributeKind, AttributeValue, Bounds, ItemState, Vec3};

use super::fields::Fields;
use super::impairments::Impairments;
use crate::commands::view::chart::Chart;
use crate::commands::view::frame::{Body, Frame, Item};
use crate::failure::Failure;
use crate::results::{FIELDS, ITEMS, Manifest, StoredTables};
use crate::tables::{Record, TableReader};

/// A frame keeps this many of the events that led up to it.
const MOST_EVENTS: usize = 5000;

pub struct States<'r> {
    agents: TableReader,
    metrics: TableReader,
    events: TableReader,
    objective: TableReader,
    items: Option<TableReader>,
    fields: Option<Fields>,
    groups: &'r [&'r String],
    item_kinds: &'r [&'r String],
    attributes: &'r [(String, AttributeKind)],
    origin: Vec3,
    /// By name: the id, and where it last was while connected.
    known: HashMap<String, (u64, Vec3)>,
    impairments: Impairments,
    met: Value,
    pub chart: Chart,
}

impl<'r> States<'r> {
    pub fn open(
        tables: &StoredTables,
        groups: &'r [&'r String],
        item_kinds: &'r [&'r String],
        manifest: &'r Manifest,
        bounds: Bounds,
    ) -> Result<Self, Failure> {
        let agents = tables.open("agents")?;
        let metrics = tables.open("metrics")?;
        let events = tables.open("events")?;
        let objective = tables.open("objective")?;
        let fields = tables.open_if_there(FIELDS)?.zip(manifest.field_cell_side);
        let chart = Chart::new(metrics.columns().skip(2).map(String::from));
        Ok(Self {
            agents,
            metrics,
            events,
            objective,
            items: tables.open_if_there(ITEMS)?,
            fields: fields.map(|(table, side)| Fields::new(table, bounds, side)),
            groups,
            item_kinds,
            attributes: &manifest.attributes,
            origin: bounds.min(),
            known: HashMap::new(),
            impairments: Impairments::default(),
            met: Value::Null,
            chart,
        })
    }

    pub fn names(&self) -> BTreeMap<u64, &str> {
        self.known.iter().map(|(name, &(id, _))| (id, name.as_str())).collect()
    }

    pub fn describe_fields(&self) -> Vec<Value> {
        self.fields.as_ref().map(Fields::describe).unwrap_or_default()
    }

    pub fn next(&mut self) -> Result<Option<Vec<u8>>, Failure> {
        let Some(metrics) = self.metrics.next().transpose()? else { return Ok(None) };
        let tick: u64 = metrics.get("tick")?;
        let time: f64 = metrics.get("time_s")?;
        let population: usize = metrics.get("population")?;
        // Events come first, since they say who is stuck or blind in this state.
        let events = self.events_until(time)?;
        let mut frame = Frame::new(self.origin);
        while let Some(row) = self.agents.next_until(time)? {
            self.add_agent(&row, &mut frame)?;
        }
        if frame.count() != population {
            return Err(self.agents.unusable(format_args!(
                "at tick {tick} it has {} agents, and the metrics count {population}",
                frame.count()
            )));
        }
        self.add_items(time, &mut frame)?;
        let cells = self.fields.as_mut().map(|fields| fields.at(time)).transpose()?;
        self.chart.add(time, metrics.fields().skip(2).map(|(_, value)| value.parse().ok()));
        let events: Vec<_> = events.iter().map(|row| self.describe_event(row)).collect::<Result<_, _>>()?;
        let objective = self.objective.next_until(time)?.map(|row| {
            let position = vector(&row, ["x", "y", "z"]).ok();
            json!({ "position": position, "met": self.met, "marks": [] })
        });
        let header = json!({
            "tick": tick,
            "time": time,
            "values": self.chart.latest(),
            "events": events,
            "objective": objective,
        });
        Ok(Some(frame.finish(header, &cells.unwrap_or_default())))
    }

    fn add_agent(&mut self, row: &Record, frame: &mut Frame) -> Result<(), Failure> {
        let id = row.get("id")?;
        let position = vector(row, ["x", "y", "z"])?;
        let is_connected: bool = row.get("connected")?;
        let group = self.groups.binary_search_by_key(&row.text("group"), |group| group.as_str());
        let group = group.map_err(|_| {
            self.agents.unusable(format_args!("the scenario has no group named {}", row.text("group")))
        })?;
        let name = row.text("name");
        let (_, reported) = self.known.entry(name.into()).or_insert((id, position));
        if is_connected {
            *reported = position;
        }
        let body = Body {
            id,
            group,
            position,
            velocity: vector(row, ["vx", "vy", "vz"])?,
            reported: (!is_connected).then_some(*reported),
            is_stuck: self.impairments.is_stuck(name),
            is_blind: self.impairments.is_blind(name),
        };
        let mut attributes = Vec::new();
        for (name, kind) in self.attributes {
            attributes.push(match kind {
                _ if row.text(name).is_empty() => None,
                AttributeKind::Number => Some(AttributeValue::Number(row.get(name)?)),
                AttributeKind::Flag => Some(AttributeValue::Flag(row.get(name)?)),
                _ => Some(AttributeValue::Text(row.text(name))),
            });
        }
        frame.add(body, attributes.into_iter());
        Ok(())
    }

    /// Call it after the state's agents have been read, so that a holder has its id.
    fn add_items(&mut self, time: f64, frame: &mut Frame) -> Result<(), Failure> {
        let Some(table) = &mut self.items else { return Ok(()) };
        while let Some(row) = table.next_until(time)? {
            let kind = self.item_kinds.binary_search_by_key(&row.text("kind"), |kind| kind.as_str()).ok();
            let states = [ItemState::Left, ItemState::Carried, ItemState::Done];
            let state = states.into_iter().find(|state| state.name() == row.text("state"));
            let Some((kind, state)) = kind.zip(state) else {
                return Err(table.unusable(format_args!(
                    "{} has a kind or a state that the run had not",
                    row.text("name")
                )));
            };
            let holder = self.known.get(row.text("holder")).map(|&(id, _)| id);
            frame.add_item(Item { kind, state, position: vector(&row, ["x", "y", "z"])?, holder });
        }
        Ok(())
    }

    fn events_until(&mut self, time: f64) -> Result<Vec<Record>, Failure> {
        let mut events = Vec::new();
        while let Some(row) = self.events.next_until(time)? {
            let kind = row.text("kind");
            let at: f64 = row.get("time_s")?;
            if kind == "objective_met" {
                let tick: u64 = row.get("tick")?;
                let by = Some(row.text("agent")).filter(|name| !name.is_empty());
                self.met = json!({ "tick": tick, "time": at, "by": by });
            }
            self.impairments.follow_event(kind, row.text("agent"));
            if events.len() < MOST_EVENTS {
                events.push(row);
            }
        }
        Ok(events)
    }

    /// Call it after the state's agents have been read, so that a newborn has its id.
    fn describe_event(&self, row: &Record) -> Result<Value, Failure> {
        let at: f64 = row.get("time_s")?;
        let id_in = |column| self.known.get(row.text(column)).map(|&(id, _)| id);
        Ok(json!([row.text("kind"), id_in("agent"), id_in("other"), row.text("detail"), at]))
    }
}

pub(super) fn vector(row: &Record, [x, y, z]: [&str; 3]) -> Result<Vec3, Failure> {
    Ok(Vec3::new(row.get(x)?, row.get(y)?, row.get(z)?))
}
