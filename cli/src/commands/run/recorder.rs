//! The tables of a run, streamed to disk.

use std::path::Path;

use simcore::scenario::{Projection, Run};
use simcore::space::Graph;
use simcore::{AttributeKind, AttributeValue, Name, Vec3, World};

use crate::failure::Failure;
use crate::results::{Marks, PRIVATE, RUN_TABLES};
use crate::tables::ColumnType::{Count, Flag, Number, Text};
use crate::tables::{Cell, Column, ColumnType, Format, Table, TableReader, columns};

pub struct Recorder {
    agents: Table,
    metrics: Table,
    events: Table,
    objective: Table,
    items: Option<Table>,
    fields: Option<Table>,
    field_names: Vec<String>,
    /// If the tables have longitudes and latitudes.
    projection: Option<Projection>,
}

impl Recorder {
    pub fn open(folder: &Path, format: Format, run: &Run, marks: Marks) -> Result<Self, Failure> {
        let world = run.world();
        let type_of = |kind| match kind {
            AttributeKind::Number => Number,
            AttributeKind::Flag => Flag,
            _ => Text,
        };
        let drafts = folder.join(PRIVATE);
        let table = |nth: usize, own: &[Vec<Column>]| {
            let all = [columns(Count, ["tick"]), columns(Number, ["time_s"]), own.concat()].concat();
            Table::stream(folder, &drafts, RUN_TABLES[nth], format, all, marks.0[nth])
        };
        let projection = run.projection().filter(|_| run.records_degrees());
        let degrees = || columns(Number, projection.iter().flat_map(|_| ["longitude", "latitude"]));
        let agents = [
            columns(Count, ["id"]),
            columns(ColumnType::Name, ["name"]),
            columns(Text, ["group"]),
            columns(Number, ["x", "y", "z", "vx", "vy", "vz"]),
            columns(Flag, ["connected"]),
            world.attributes().map(|(name, kind)| (name.into(), type_of(kind))).collect(),
            columns(Text, graph(world).map(|_| "node")),
            degrees(),
        ];
        let place = || columns(Number, ["x", "y", "z"]);
        let items = [
            columns(ColumnType::Name, ["name"]),
            columns(Text, ["kind"]),
            place(),
            columns(Text, ["state", "holder"]),
            columns(Text, graph(world).map(|_| "node")),
            degrees(),
        ];
        let field_names = run.recorded_fields().to_vec();
        let fields = [place(), columns(Number, &field_names), degrees()];
        let mut metrics = [columns(Count, ["population"]), columns(Number, world.metric_names())].concat();
        let [_, metrics_mark, ..] = marks.0;
        if metrics_mark > 0 {
            // New metrics come last, and a table that an earlier release began keeps the columns that it has.
            let stored = TableReader::open(folder, "metrics", format, Some(metrics_mark))?;
            metrics.truncate(stored.columns().skip(2).count());
        }
        Ok(Self {
            agents: table(0, &agents)?,
            metrics: table(1, &[metrics])?,
            events: table(2, &[columns(Text, ["kind", "agent", "other", "detail"])])?,
            objective: table(3, &[place(), columns(Flag, ["met"]), degrees()])?,
            items: world.item_kinds().next().map(|_| table(4, &items)).transpose()?,
            fields: field_names.first().map(|_| table(5, &fields)).transpose()?,
            field_names,
            projection,
        })
    }

    pub fn add_state(&mut self, world: &World, metrics: &[(String, Option<f64>)]) -> Result<(), Failure> {
        let when = [Cell::Count(world.clock().tick()), Cell::Number(world.clock().now().as_secs_f64())];
        self.add_agents(world, when)?;
        self.add_items(world, when)?;
        self.add_fields(world, when)?;
        if let Some(outcome) = world.objective() {
            let place = [0, 1, 2].map(|axis| outcome.position.map(|place| place[axis]).into());
            let degrees = in_degrees(self.projection, world, outcome.position);
            let met = Cell::Flag(outcome.met.is_some());
            self.objective.add(when.into_iter().chain(place).chain([met]).chain(degrees))?;
        }
        let metrics = metrics.iter().map(|&(_, value)| value.into());
        let population = Cell::Count(world.population() as u64);
        self.metrics.add(when.into_iter().chain([population]).chain(metrics))
    }

    /// A block of agents stays in the cache while one column after another is taken from it.
    fn add_agents(&mut self, world: &World, when: [Cell; 2]) -> Result<(), Failure> {
        const BLOCK: usize = 256;
        let attributes: Vec<&str> = world.attributes().map(|(name, _)| name).collect();
        let graph = graph(world);
        let projection = self.projection;
        let first_degrees = 12 + attributes.len() + usize::from(graph.is_some());
        let mut agents = world.agents();
        let mut block = Vec::new();
        loop {
            block.clear();
            block.extend(agents.by_ref().take(BLOCK));
            if block.is_empty() {
                return Ok(());
            }
            let names: Vec<Name> = block.iter().map(|agent| agent.name()).collect();
            self.agents.add_rows(
                block.len(),
                #[inline(always)]
                |row, column| match (&block[row], column) {
                    (_, 0..2) => when[column],
                    (agent, 2) => Cell::Count(agent.id().number()),
                    (_, 3) => Cell::Name(&names[row]),
                    (agent, 4) => Cell::Text(agent.group()),
                    (agent, 5..8) => Cell::Number(agent.position()[column - 5]),
                    (agent, 8..11) => Cell::Number(agent.velocity()[column - 8]),
                    (agent, 11) => Cell::Flag(agent.is_connected()),
                    (agent, _) if let Some(name) = attributes.get(column - 12) => match agent.attribute(name)
                    {
                        Some(AttributeValue::Number(number)) => Cell::Number(number),
                        Some(AttributeValue::Flag(flag)) => Cell::Flag(flag),
                        Some(AttributeValue::Text(text)) => Cell::Text(text),
                        _ => Cell::Empty,
                    },
                    (agent, _) if column >= first_degrees => {
                        in_degrees(projection, world, Some(agent.position()))
                            .nth(column - first_degrees)
                            .unwrap_or(Cell::Empty)
                    }
                    (agent, _) => graph
                        .and_then(|graph| graph.label_at(agent.position()))
                        .map_or(Cell::Empty, Cell::Text),
                },
            )?;
        }
    }

    fn add_items(&mut self, world: &World, when: [Cell; 2]) -> Result<(), Failure> {
        let Some(table) = &mut self.items else { return Ok(()) };
        for item in world.items() {
            let name = item.name();
            let holder = item.holder();
            let place = item.position().to_array().map(Cell::Number);
            let standing = [Cell::Text(item.state().name()), party(&holder)];
            let node = graph(world).and_then(|graph| graph.label_at(item.position())).map(Cell::Text);
            table.add(
                when.into_iter()
                    .chain([Cell::Name(&name), Cell::Text(item.kind())])
                    .chain(place)
                    .chain(standing)
                    .chain(node)
                    .chain(in_degrees(self.projection, world, Some(item.position()))),
            )?;
        }
        Ok(())
    }

    /// Most cells of a trail hold nothing, and those get no row.
    fn add_fields(&mut self, world: &World, when: [Cell; 2]) -> Result<(), Failure> {
        let Some(table) = &mut self.fields else { return Ok(()) };
        let mut fields: Vec<_> = self.field_names.iter().filter_map(|name| world.field_cells(name)).collect();
        let mut cells = Vec::new();
        loop {
            cells.clear();
            cells.extend(fields.iter_mut().filter_map(Iterator::next));
            let Some(&(centre, _)) = cells.first() else { return Ok(()) };
            if cells.iter().any(|&(_, value)| value != 0.0) {
                let values = centre.to_array().into_iter().chain(cells.iter().map(|&(_, value)| value));
                let degrees = in_degrees(self.projection, world, Some(centre));
                table.add(when.into_iter().chain(values.map(Cell::Number)).chain(degrees))?;
            }
        }
    }

    pub fn add_events(&mut self, run: &mut Run) -> Result<(), Failure> {
        for event in run.drain_events() {
            self.events.add([
                Cell::Count(event.at.tick),
                Cell::Number(event.at.time.as_secs_f64()),
                Cell::Text(event.kind.name()),
                party(&event.agent),
                party(&event.other),
                event.detail.as_deref().map_or(Cell::Empty, Cell::Text),
            ])?;
        }
        Ok(())
    }

    fn tables(&self) -> impl Iterator<Item = &Table> {
        [&self.agents, &self.metrics, &self.events, &self.objective]
            .into_iter()
            .chain(&self.items)
            .chain(&self.fields)
    }

    pub fn is_full(&self) -> bool {
        self.tables().any(Table::is_full)
    }

    /// Lets readers see all rows so far, and returns where each table stands.
    pub fn flush(&mut self) -> Result<Marks, Failure> {
        // The metrics come last, so that a kill in between leaves no tick in them that another table lacks.
        let [events, objective, items, fields, agents, metrics] = Table::flush_together([
            Some(&mut self.events),
            Some(&mut self.objective),
            self.items.as_mut(),
            self.fields.as_mut(),
            Some(&mut self.agents),
            Some(&mut self.metrics),
        ])?;
        Ok(Marks([agents, metrics, events, objective, items, fields]))
    }

    /// Has what was flushed survive a loss of power.
    pub fn sync(&self) -> Result<(), Failure> {
        self.tables().try_for_each(Table::sync)
    }
}

/// A place's longitude and latitude, or with no projection no cells. On a graph they are its node's.
fn in_degrees<'c>(
    projection: Option<Projection>,
    world: &World,
    place: Option<Vec3>,
) -> impl Iterator<Item = Cell<'c>> {
    projection.into_iter().flat_map(move |projection| {
        let location = match graph(world).and_then(Graph::locations) {
            Some(locations) => place.and_then(|place| locations.get(place.x.round() as usize).copied()),
            None => place,
        };
        location.map_or([Cell::Empty; 2], |location| projection.to_degrees(location).map(Cell::Number))
    })
}

fn party(name: &Option<Name>) -> Cell<'_> {
    name.as_ref().map_or(Cell::Empty, Cell::Name)
}

fn graph(world: &World) -> Option<&Graph> {
    world.space().downcast()
}
