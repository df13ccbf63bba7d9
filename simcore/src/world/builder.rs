//! Describes a world, checks the description, and brings it to life.

use std::time::{SystemTime, UNIX_EPOCH};

use super::instant::Engine;
use super::names::Columns;
use super::{Communication, Group, World};
use crate::abi::{GroupFacts, Span, Trouble};
use crate::engine::cast::{Cast, Script};
use crate::engine::effects::{Cause, Failure};
use crate::engine::error::RunError;
use crate::engine::faults::{Fault, Faults};
use crate::engine::goal::Goal;
use crate::engine::journal::{Journal, Topic};
use crate::engine::limits::Limits;
use crate::engine::population::Population;
use crate::engine::post::Post;
use crate::engine::proximity::Proximity;
use crate::engine::solo::{self, Solo};
use crate::engine::swarm::Swarm;
use crate::engine::workers::Execution;
use crate::input::{InputError, quoted};
use crate::objective::Objective;
use crate::plugin::{Instance, Kind, Role};
use crate::random::Random;
use crate::space::Space;
use crate::time::{Clock, Duration, Time};

/// Why a world could not be built.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum BuildError {
    /// The description is at fault.
    #[error(transparent)]
    Input(#[from] InputError),
    /// A component failed while it was being made.
    #[error(transparent)]
    Run(#[from] RunError),
}

/// The description of a [`World`].
pub struct WorldBuilder {
    space: Box<dyn Space>,
    seed: u64,
    tick: Option<Duration>,
    start: SystemTime,
    groups: Vec<Group>,
    communication: Communication,
    objective: Option<Instance>,
    faults: Vec<Fault>,
    limits: Limits,
    topics: Vec<Topic>,
    execution: Execution,
}

impl WorldBuilder {
    pub(crate) fn new(space: Box<dyn Space>) -> Self {
        let (groups, communication, objective, faults, limits, topics, execution) = Default::default();
        let (seed, tick, start) = (0, Some(Duration::from_secs(1)), UNIX_EPOCH);
        Self { space, seed, tick, start, groups, communication, objective, faults, limits, topics, execution }
    }

    /// Sets the seed of every random stream. The default is 0.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Sets the time between ticks, or with `None` makes the run purely event-driven. The default
    /// is one second.
    pub fn tick(self, length: impl Into<Option<Duration>>) -> Self {
        Self { tick: length.into(), ..self }
    }

    /// Sets the date of time 0. The default is the start of 1970, UTC.
    pub fn start_date(self, start: SystemTime) -> Self {
        Self { start, ..self }
    }

    /// Adds a group. Ids follow the groups' names in alphabetical order, however they were added.
    pub fn group(mut self, group: Group) -> Self {
        self.groups.push(group);
        self
    }

    /// Sets the communication model.
    pub fn communication(self, model: impl Into<Communication>) -> Self {
        Self { communication: model.into(), ..self }
    }

    /// Sets the objective from a Rust type.
    pub fn objective<O: Objective>(self, params: O::Params) -> Self {
        self.objective_of(Instance::objective::<O>(params))
    }

    /// Sets the objective from a [`Registry`](crate::Registry).
    pub fn objective_of(self, objective: Instance) -> Self {
        Self { objective: Some(objective), ..self }
    }

    /// Schedules a fault.
    pub fn fault(mut self, fault: Fault) -> Self {
        self.faults.push(fault);
        self
    }

    /// Sets the limits that stop a runaway run.
    pub fn limits(self, limits: Limits) -> Self {
        Self { limits: limits.capped(), ..self }
    }

    /// Keeps the events on these topics until [`World::drain_events`] takes them. By default none are kept.
    pub fn record(mut self, topics: impl IntoIterator<Item = Topic>) -> Self {
        self.topics.extend(topics);
        self
    }

    /// Sets how the work is done.
    pub fn execution(self, execution: Execution) -> Self {
        Self { execution, ..self }
    }

    /// Places the agents and runs their `new`. What that sends goes out with the first step.
    pub fn build(mut self) -> Result<World, BuildError> {
        self.groups.sort_by(|a, b| a.name.cmp(&b.name));
        let (clock, columns) = (self.clock()?, self.check()?);
        let random = Random::new(self.seed).named("dunlin");
        let (population, roles) = populate(self.groups, &*self.space, &random)?;
        let mut swarm = Swarm::new(clock, self.space, population, self.limits, self.execution.width);
        check_roles(&swarm, &roles)?;

        let mut faults = Faults::new(random.named("faults"));
        for (index, fault) in self.faults.iter().enumerate() {
            faults.schedule(fault, &swarm).map_err(|error| error.under(index).under("faults"))?;
        }
        let model = self
            .communication
            .into_instance()
            .and_then(|model| of_kind(&model, Kind::Communication).map(|()| model));
        let model = Solo::new(
            model.map_err(|error| error.under("communication"))?,
            random.named("communication"),
            &mut swarm,
        );
        let post = Post::new(model, random.named("links"), &mut swarm)
            .map_err(|failure| blame(failure, &swarm, &["communication"]))?;
        let noticing =
            roles.iter().map(|roles| roles.iter().any(|role| role.description().notices_proximity));
        let mut engine = Engine {
            proximity: Proximity::new(noticing.collect()),
            cast: Cast::new(roles, self.execution),
            journal: Journal { topics: self.topics, events: Vec::new() },
            swarm,
            post,
            faults,
            timers: Default::default(),
            goal: None,
            timers_fired: 0,
            scratch: Default::default(),
        };

        engine
            .cast
            .run_all(&mut engine.swarm, Script::New)
            .map_err(|failure| failure.into_error(&engine.swarm))?;
        engine.apply()?;
        if let Some(objective) = self.objective {
            let solo = Solo::new(objective, random.named("objective"), &mut engine.swarm);
            engine.goal = Some(
                Goal::new(solo, &engine.swarm)
                    .map_err(|failure| blame(failure, &engine.swarm, &["objective"]))?,
            );
        }
        Ok(World { engine, columns, failure: None })
    }

    fn clock(&self) -> Result<Clock, InputError> {
        if self.tick == Some(Duration::ZERO) {
            return Err(InputError::at("clock.tick", "expected a duration of at least 1ns, or `none`"));
        }
        let start = self.start.duration_since(UNIX_EPOCH).ok().and_then(Duration::from_std);
        let start =
            start.ok_or_else(|| InputError::at("clock.start", "expected a date from 1970 to 2553"))?;
        Ok(Clock { now: Time::ZERO, tick: 0, tick_length: self.tick.unwrap_or_default(), start })
    }

    /// Checks all that can be checked before any agent is placed.
    fn check(&self) -> Result<Columns, InputError> {
        if !(1..=usize::from(u16::MAX)).contains(&self.groups.len()) {
            return Err(InputError::at(
                "agents",
                format!("expected 1 to {} groups, found {}", u16::MAX, self.groups.len()),
            ));
        }
        if let Some(pair) = self.groups.windows(2).find(|pair| pair[0].name == pair[1].name) {
            return Err(InputError::at("agents", format!("two groups are named {}", quoted(&pair[0].name))));
        }
        let (mut columns, mut agents) = (Columns::default(), 0_usize);
        for group in &self.groups {
            let here = |error: InputError| error.under(&group.name).under("agents");
            agents = agents.saturating_add(group.count);
            if agents > self.limits.agents {
                let problem = format!(
                    "{agents} agents are more than the limit of {} (`limits.agents`)",
                    self.limits.agents
                );
                return Err(here(InputError::at("count", problem)));
            }
            group.check(&*self.space).map_err(here)?;
            let roles = group.roles.iter().try_for_each(|role| of_kind(role, Kind::Algorithm));
            roles
                .and_then(|()| columns.add_group(&group.roles))
                .map_err(|error| here(error.under("algorithm")))?;
        }
        if agents.saturating_mul(columns.attributes.len()) > u32::MAX as usize {
            return Err(InputError::at(
                "agents",
                format!("the agents may hold {} attribute values in all", u32::MAX),
            ));
        }
        if let Some(objective) = &self.objective {
            let checked =
                of_kind(objective, Kind::Objective).and_then(|()| columns.add_metrics(objective.component()));
            checked.map_err(|error| error.under("objective"))?;
        }
        Ok(columns)
    }
}

fn of_kind(instance: &Instance, wanted: Kind) -> Result<(), InputError> {
    let component = instance.component();
    if component.kind() == wanted {
        Ok(())
    } else {
        Err(InputError::new(format!("`{}` is no {wanted}", component.name())))
    }
}

fn populate(
    groups: Vec<Group>,
    space: &dyn Space,
    random: &Random,
) -> Result<(Population, Vec<Vec<Role>>), InputError> {
    let (mut population, mut cast) = (Population::default(), Vec::new());
    population.bodies.reserve_exact(groups.iter().map(|group| group.count).sum());
    for mut group in groups {
        let (own, first_key) =
            (random.named("agents").named(&group.name), population.attributes.keys.len() as u32);
        let enlisted = |(index, instance): (u32, Instance)| {
            let keys = population.attributes.declare(instance.component());
            let mut role = Role::new(instance, own.named("role").numbered(index.into()), index, keys);
            role.enlist(0..group.count as u64);
            role
        };
        cast.push((0..).zip(std::mem::take(&mut group.roles)).map(enlisted).collect());

        let keys = Span { start: first_key, end: population.attributes.keys.len() as u32 };
        let id = population.add_group(
            &group.name,
            GroupFacts { sensing: group.sensing_in(space), max_speed: group.max_speed, keys },
        );
        let starts = own.named("start");
        for number in 0..group.count {
            population.add(
                id,
                group
                    .place(number, space, &starts)
                    .map_err(|error| error.under(&group.name).under("agents"))?,
            );
        }
    }
    Ok((population, cast))
}

fn check_roles(swarm: &Swarm, roles: &[Vec<Role>]) -> Result<(), BuildError> {
    for (group, roles) in swarm.population.groups.iter().zip(roles) {
        for role in roles {
            let blamed = |failure| {
                blame(failure, swarm, &["agents", &group.name, "algorithm", &role.index().to_string()])
            };
            solo::check(swarm, role).map_err(blamed)?;
        }
    }
    Ok(())
}

/// A refusal is the fault of the setting at `path`; any other failure is the component's.
fn blame(failure: Failure, swarm: &Swarm, path: &[&str]) -> BuildError {
    match &failure.cause {
        Cause::Component { trouble: Trouble::REFUSAL, parameter, message, .. } => {
            path.iter().rev().fold(InputError::at(parameter, message), InputError::under).into()
        }
        _ => failure.into_error(swarm).into(),
    }
}
