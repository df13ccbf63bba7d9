//! The agents, metrics and events tables, streamed to disk.

mod csv_table;

use std::path::Path;

use simcore::scenario::Run;
use simcore::space::Graph;
use simcore::{AttributeValue, Name, World};

use crate::arguments::Format;
use crate::failure::Failure;
use csv_table::{Cell, CsvTable};

pub const FILES: [&str; 3] = ["agents.csv", "metrics.csv", "events.csv"];

pub struct Tables {
    agents: CsvTable,
    metrics: CsvTable,
    events: CsvTable,
}

impl Tables {
    pub fn create(folder: &Path, Format::Csv: Format, world: &World) -> Result<Self, Failure> {
        let [agents, metrics, events] = FILES.map(|name| folder.join(name));
        let header = |fixed: &[&str], declared: Vec<String>| {
            ["tick", "time_s"]
                .iter()
                .chain(fixed)
                .map(ToString::to_string)
                .chain(declared)
                .collect::<Vec<_>>()
        };
        let body = ["id", "name", "group", "x", "y", "z", "vx", "vy", "vz", "connected"];
        Ok(Self {
            agents: CsvTable::create(
                agents,
                &header(
                    &body,
                    world
                        .attributes()
                        .map(|(name, _)| name)
                        .chain(graph(world).map(|_| "node"))
                        .map(String::from)
                        .collect(),
                ),
            )?,
            metrics: CsvTable::create(metrics, &header(&["population"], world.metric_names().collect()))?,
            events: CsvTable::create(events, &header(&["kind", "agent", "other", "detail"], Vec::new()))?,
        })
    }

    pub fn add_state(&mut self, world: &World) -> Result<(), Failure> {
        let when = [Cell::Count(world.clock().tick()), Cell::Number(world.clock().now().as_secs_f64())];
        for agent in world.agents() {
            let name = agent.name();
            let who = [Cell::Count(agent.id().number()), Cell::Name(&name), Cell::Text(agent.group())];
            let motion = [agent.position(), agent.velocity()]
                .into_iter()
                .flat_map(|vector| vector.to_array().map(Cell::Number));
            let attributes = world.attributes().map(|(name, _)| match agent.attribute(name) {
                Some(AttributeValue::Number(number)) => Cell::Number(number),
                Some(AttributeValue::Flag(flag)) => Cell::Flag(flag),
                Some(AttributeValue::Text(text)) => Cell::Text(text),
                _ => Cell::Empty,
            });
            self.agents.add(
                when.into_iter()
                    .chain(who)
                    .chain(motion)
                    .chain([Cell::Flag(agent.is_connected())])
                    .chain(attributes)
                    .chain(graph(world).and_then(|graph| graph.label_at(agent.position())).map(Cell::Text)),
            )?;
        }
        let metrics = world.metrics().into_iter().map(|(_, value)| value.map_or(Cell::Empty, Cell::Number));
        self.metrics.add(when.into_iter().chain([Cell::Count(world.population() as u64)]).chain(metrics))
    }

    pub fn add_events(&mut self, run: &mut Run) -> Result<(), Failure> {
        fn party(name: &Option<Name>) -> Cell<'_> {
            name.as_ref().map_or(Cell::Empty, Cell::Name)
        }
        run.drain_events().try_for_each(|event| {
            let when = [Cell::Count(event.at.tick), Cell::Number(event.at.time.as_secs_f64())];
            let detail = event.detail.as_deref().map_or(Cell::Empty, Cell::Text);
            self.events.add(when.into_iter().chain([
                Cell::Text(event.kind.name()),
                party(&event.agent),
                party(&event.other),
                detail,
            ]))
        })
    }

    pub fn close(mut self, run: &mut Run) -> Result<(), Failure> {
        self.add_events(run)?;
        [self.agents, self.metrics, self.events].into_iter().try_for_each(CsvTable::close)
    }
}

fn graph(world: &World) -> Option<&Graph> {
    world.space().downcast()
}
