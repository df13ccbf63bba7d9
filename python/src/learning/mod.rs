//! Many worlds of one scenario, in which a group's actions come from outside.

mod episode;
#[allow(unsafe_code, reason = "`export_plugin!` names a symbol")]
mod external;
mod observation;

use std::sync::Mutex;

use dunlin_cli::embedding::Failure;
use numpy::ndarray::{Array3, ShapeBuilder};
use numpy::{PyArray1, PyArray2, PyArray3, PyArrayMethods, PyReadonlyArray3};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};
use serde_json::json;
use simcore::scenario::Run;
use simcore::{AgentView, AttributeKind, AttributeValue, ItemState, SpaceKind, Vec3, World};

use crate::command::Asked;
use crate::errors::raise;
use crate::world::lock_if_idle;
use episode::{Report, Task};
use external::Actions;
use observation::{Layout, Nearest, Wanted};

/// Unless it is told otherwise, an agent observes at most this many neighbours, and as many items.
const NEAREST: usize = 8;

/// The observations, which agents are active, and how each world stands.
type Reports<'py> = (Bound<'py, PyArray3<f32>>, Bound<'py, PyArray2<bool>>, Bound<'py, PyArray1<u8>>);

#[pyclass(frozen, module = "dunlin._native")]
pub struct Worlds {
    task: Task,
    layout: Layout,
    /// How many learners each world begins with.
    count: usize,
    drives: bool,
    threads: Option<ThreadPool>,
    runs: Mutex<Vec<Run>>,
    /// What the Python side needs to know of a world, in JSON.
    #[pyo3(get)]
    facts: String,
}

fn learners<'w>(world: &'w World, group: &str) -> Result<Vec<AgentView<'w>>, Failure> {
    let learners: Vec<_> = world.agents().filter(|agent| agent.group() == group).collect();
    if world.space().kind() == SpaceKind::Graph {
        return Err(Failure::input("a learning environment needs a continuous space or a grid"));
    }
    if learners.is_empty() {
        return Err(Failure::input(format!("the group `{group}` has no agent at time 0")));
    }
    Ok(learners)
}

fn numeric_attributes(world: &World) -> Vec<&str> {
    world.attributes().filter(|&(_, kind)| kind != AttributeKind::Text).map(|(name, _)| name).collect()
}

impl Worlds {
    /// Does something to some of the worlds, and then reports on those.
    fn report<'py>(
        &self,
        py: Python<'py>,
        runs: Vec<&mut Run>,
        work: impl Fn(usize, &mut Run, &mut Actions) -> Result<(), Failure> + Sync,
    ) -> PyResult<Reports<'py>> {
        let shape = [runs.len(), self.count, self.layout.names.len()];
        let mut observations = vec![0.0; shape.iter().product()];
        let mut is_active = vec![false; shape[0] * shape[1]];
        let mut endings = vec![0; shape[0]];
        let parts = observations
            .chunks_mut(shape[1] * shape[2])
            .zip(is_active.chunks_mut(shape[1]))
            .zip(&mut endings);
        let reports =
            parts.map(|((observations, is_active), ending)| Report { observations, is_active, ending });
        let mut jobs: Vec<_> = runs.into_iter().zip(reports).enumerate().collect();
        let work_through = |jobs: &mut [(usize, (&mut Run, Report))]| {
            let mut actions = Actions { are_drives: self.drives, commands: Vec::new() };
            let mut nearest = Nearest::default();
            jobs.iter_mut().try_for_each(|(nth, (run, report))| {
                work(*nth, run, &mut actions)?;
                report.fill(run, &self.task.group, &self.layout, &mut nearest)
            })
        };
        let outcome = py.detach(|| match &self.threads {
            None => work_through(&mut jobs),
            Some(threads) => {
                let share = jobs.len().div_ceil(threads.current_num_threads()).max(1);
                let outcomes: Vec<_> =
                    threads.install(|| jobs.par_chunks_mut(share).map(work_through).collect());
                outcomes.into_iter().collect()
            }
        });
        outcome.map_err(raise)?;
        Ok((
            PyArray1::from_vec(py, observations).reshape(shape)?,
            PyArray1::from_vec(py, is_active).reshape([shape[0], shape[1]])?,
            PyArray1::from_vec(py, endings),
        ))
    }

    /// For each world, `count` rows of this width, which are NaN unless `fill` writes them.
    ///
    /// Worlds lie side by side in memory, since NumPy is many times slower along an axis of two or three.
    fn table<'py>(
        &self,
        py: Python<'py>,
        [count, width]: [usize; 2],
        fill: impl Fn(&World, &mut dyn FnMut(u64, &[f64])),
    ) -> PyResult<Bound<'py, PyArray3<f64>>> {
        let runs = lock_if_idle(&self.runs)?;
        let mut values = Array3::from_elem([runs.len(), count, width].f(), f64::NAN);
        for (world, run) in runs.iter().enumerate() {
            fill(run.world(), &mut |row, numbers| {
                if (row as usize) < count {
                    (0..width).for_each(|column| values[[world, row as usize, column]] = numbers[column]);
                }
            });
        }
        Ok(PyArray3::from_owned_array(py, values))
    }
}

#[pymethods]
impl Worlds {
    #[new]
    fn new(
        py: Python,
        request: Asked,
        group: String,
        drives: bool,
        nearest: [Option<usize>; 2],
        attributes: Vec<String>,
        threads: usize,
    ) -> PyResult<Self> {
        let make = || -> Result<Self, Failure> {
            let (scenario, registry) = request.0.open()?;
            let (task, run) = Task::new(scenario, registry, group)?;
            let world = run.world();
            let learners = learners(world, &task.group)?;
            if let Some(name) =
                attributes.iter().find(|name| !numeric_attributes(world).contains(&name.as_str()))
            {
                return Err(Failure::input(format!(
                    "no group declares the attribute `{name}` as a number or a flag"
                )));
            }
            let wanted = Wanted {
                neighbours: nearest[0].unwrap_or(NEAREST.min(world.population() - 1)),
                items: nearest[1].unwrap_or(NEAREST.min(world.items().count())),
                attributes,
                is_egocentric: drives,
            };
            let layout = Layout::new(learners[0], world.space().bounds().dimensions(), wanted);
            let count_of = |kind| (kind, world.items().filter(|item| item.kind() == kind).count());
            let facts = json!({
                "names": learners.iter().map(|agent| agent.name().to_string()).collect::<Vec<_>>(),
                "observation_names": layout.names,
                "dimensions": layout.dimensions,
                "groups": world.groups().collect::<Vec<_>>(),
                "items": world.item_kinds().map(count_of).collect::<Vec<_>>(),
                "attributes": numeric_attributes(world),
                "metrics": world.metric_names().collect::<Vec<_>>(),
                "seed": run.resolved_values()["seed"],
                "has_objective": world.objective().is_some(),
                "max_speed": run.resolved_values()["agents"][&task.group]["max_speed"],
                "warnings": run.warnings_for_any_seed(),
            });
            // Hooks in Python must run on the caller's thread.
            let is_shared = threads > 1 && !world.components().any(|component| component.is_script());
            let pool = is_shared.then(|| ThreadPoolBuilder::new().num_threads(threads).build());
            let threads = pool.transpose().map_err(|error| Failure::External(error.to_string()))?;
            let count = learners.len();
            Ok(Self {
                task,
                layout,
                count,
                drives,
                threads,
                runs: Mutex::default(),
                facts: facts.to_string(),
            })
        };
        py.detach(make).map_err(raise)
    }

    /// Starts these worlds afresh, each with its seed. They ascend, and the next unused index adds a world.
    fn reset<'py>(&self, py: Python<'py>, seeds: Vec<(usize, u64)>) -> PyResult<Reports<'py>> {
        let runs = &mut *lock_if_idle(&self.runs)?;
        let first_added = runs.len();
        for &(_, seed) in seeds.iter().filter(|&&(nth, _)| nth >= first_added) {
            runs.push(py.detach(|| self.task.start(seed)).map_err(raise)?);
            py.check_signals()?;
        }
        let is_chosen = |nth: &usize| seeds.binary_search_by_key(nth, |&(nth, _)| nth).is_ok();
        let chosen =
            runs.iter_mut().enumerate().filter(|(nth, _)| is_chosen(nth)).map(|(_, run)| run).collect();
        self.report(py, chosen, |nth, run, _| {
            let (index, seed) = seeds[nth];
            if index < first_added {
                *run = self.task.start(seed)?;
            }
            Ok(())
        })
    }

    /// Takes a command for each learner of each world.
    fn step<'py>(&self, py: Python<'py>, commands: PyReadonlyArray3<f64>) -> PyResult<Reports<'py>> {
        let runs = &mut *lock_if_idle(&self.runs)?;
        let (worlds, count, width) = commands.as_array().dim();
        if [worlds, count] != [runs.len(), self.count] || width < 2 {
            return Err(PyValueError::new_err("the commands have the wrong shape"));
        }
        // Without the interpreter's lock, another thread could write to the array.
        let commands = commands.to_vec()?;
        self.report(py, runs.iter_mut().collect(), |nth, run, actions| {
            let rows = commands[nth * count * width..][..count * width].chunks_exact(width);
            actions.commands.clear();
            actions
                .commands
                .extend(rows.map(|row| Vec3::new(row[0], row[1], row.get(2).copied().unwrap_or(0.0))));
            episode::step(run, actions)
        })
    }

    /// The `positions`, the `velocities` or an attribute of a group's first agents.
    #[pyo3(signature = (group, count, what, is_attribute = false))]
    fn of_agents<'py>(
        &self,
        py: Python<'py>,
        group: &str,
        count: usize,
        what: &str,
        is_attribute: bool,
    ) -> PyResult<Bound<'py, PyArray3<f64>>> {
        let value = |agent: AgentView| match what {
            _ if is_attribute => Vec3::splat(match agent.attribute(what) {
                Some(AttributeValue::Number(number)) => number,
                Some(AttributeValue::Flag(flag)) => flag.into(),
                _ => f64::NAN,
            }),
            "positions" => agent.position(),
            _ => agent.velocity(),
        };
        self.table(py, [count, if is_attribute { 1 } else { self.layout.dimensions }], |world, write| {
            for agent in world.agents().filter(|agent| agent.group() == group) {
                write(agent.number(), &value(agent).to_array());
            }
        })
    }

    /// For each of a kind's first items: whether it is done, and then its position.
    fn of_items<'py>(
        &self,
        py: Python<'py>,
        kind: &str,
        count: usize,
    ) -> PyResult<Bound<'py, PyArray3<f64>>> {
        self.table(py, [count, 1 + self.layout.dimensions], |world, write| {
            for (nth, item) in (0..).zip(world.items().filter(|item| item.kind() == kind)) {
                let place = item.position();
                write(nth, &[(item.state() == ItemState::Done).into(), place.x, place.y, place.z]);
            }
        })
    }

    /// For each world: its tick, and whether its objective has been met.
    fn progress<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray3<f64>>> {
        self.table(py, [1, 2], |world, write| {
            let is_met = world.objective().is_some_and(|outcome| outcome.met.is_some());
            write(0, &[world.clock().tick() as f64, is_met.into()]);
        })
    }

    fn metrics<'py>(&self, py: Python<'py>, count: usize) -> PyResult<Bound<'py, PyArray3<f64>>> {
        self.table(py, [count, 1], |world, write| {
            (0..).zip(world.metrics()).for_each(|(nth, (_, value))| write(nth, &[value.unwrap_or(f64::NAN)]));
        })
    }
}
