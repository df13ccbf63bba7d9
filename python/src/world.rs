//! A run that Python steps and looks at.

use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, TryLockError};

use dunlin_cli::embedding::Failure;
use numpy::{PyArray1, PyArray2, PyArrayMethods};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use simcore::scenario::{Run, ScenarioError};
use simcore::{AgentView, AttributeValue, Checkpoint, ControlError, Vec3};

use crate::command::{PyRequest, has_signal_raised};
use crate::context::Value;
use crate::errors::{context_error, raise};

/// Waiting would never end if a hook of the same world is what asks.
pub fn lock_if_idle<T>(shared: &Mutex<T>) -> PyResult<MutexGuard<'_, T>> {
    shared.try_lock().map_err(|error| match error {
        TryLockError::WouldBlock => context_error("the world is in the middle of another call"),
        TryLockError::Poisoned(_) => context_error("the world is of no use after its panic"),
    })
}

/// Runs up to and including the next tick, or without ticks the next instant.
pub fn advance_one_tick(run: &mut Run) -> Result<(), Failure> {
    let before = run.world().clock();
    let has_ticks = before.tick_length().is_some();
    loop {
        let has_stopped = run.advance()?.is_some();
        let has_ticked = run.world().clock().tick() != before.tick();
        if has_stopped || has_ticked || !has_ticks {
            return Ok(());
        }
    }
}

#[pyclass(frozen, module = "dunlin._native")]
pub struct World(Mutex<Run>);

impl World {
    fn of_agents<T>(&self, value: impl Fn(AgentView) -> T) -> PyResult<Vec<T>> {
        Ok(lock_if_idle(&self.0)?.world().agents().map(value).collect())
    }

    fn vectors<'py>(
        &self,
        py: Python<'py>,
        vector: fn(AgentView) -> Vec3,
    ) -> PyResult<Bound<'py, PyArray2<f64>>> {
        let dimensions = lock_if_idle(&self.0)?.world().space().bounds().dimensions();
        let vectors = self.of_agents(vector)?;
        let numbers = vectors.iter().flat_map(|vector| vector.to_array().into_iter().take(dimensions));
        PyArray1::from_iter(py, numbers).reshape([vectors.len(), dimensions])
    }
}

#[pymethods]
impl World {
    #[new]
    fn new(py: Python, request: PyRequest, checkpoint: Option<PathBuf>) -> PyResult<Self> {
        let start = || -> Result<Run, Failure> {
            let (scenario, registry) = request.0.open()?;
            if let Some(file) = checkpoint {
                return Ok(scenario.resume(&registry, &Checkpoint::open(file).map_err(ScenarioError::from)?)?);
            }
            let mut run = scenario.start(&registry)?;
            run.advance()?;
            Ok(run)
        };
        Ok(Self(Mutex::new(py.detach(start).map_err(raise)?)))
    }

    /// Returns whether the run goes on.
    fn step(&self, py: Python, ticks: u64) -> PyResult<bool> {
        let run = &mut *lock_if_idle(&self.0)?;
        let step = || {
            for _ in 0..ticks {
                advance_one_tick(run)?;
                if run.stopped_by().is_some() {
                    break;
                }
                if has_signal_raised() {
                    return Err(Failure::Interrupted);
                }
            }
            Ok(run.stopped_by().is_none())
        };
        py.detach(step).map_err(raise)
    }

    /// The tick, and the time in seconds.
    fn clock(&self) -> PyResult<(u64, f64)> {
        let clock = lock_if_idle(&self.0)?.world().clock();
        Ok((clock.tick(), clock.now().as_secs_f64()))
    }

    fn warnings(&self) -> PyResult<Vec<String>> {
        Ok(lock_if_idle(&self.0)?.warnings().into())
    }

    fn summary(&self) -> PyResult<String> {
        Ok(serde_json::json!(lock_if_idle(&self.0)?.summary().map_err(raise)?).to_string())
    }

    fn metrics(&self) -> PyResult<Vec<(String, Option<f64>)>> {
        Ok(lock_if_idle(&self.0)?.world().metrics())
    }

    fn save(&self, file: PathBuf) -> PyResult<()> {
        let checkpoint = lock_if_idle(&self.0)?.checkpoint().map_err(raise)?;
        checkpoint.save(&file).map_err(|source| raise(Failure::Write { path: file, source }))
    }

    fn ids<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray1<i64>>> {
        Ok(PyArray1::from_vec(py, self.of_agents(|agent| agent.id().number() as i64)?))
    }

    fn names(&self) -> PyResult<Vec<String>> {
        self.of_agents(|agent| agent.name().to_string())
    }

    fn groups(&self) -> PyResult<Vec<String>> {
        self.of_agents(|agent| agent.group().into())
    }

    fn positions<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray2<f64>>> {
        self.vectors(py, |agent| agent.position())
    }

    fn velocities<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray2<f64>>> {
        self.vectors(py, |agent| agent.velocity())
    }

    /// Each one's name, and whether it holds text.
    fn attributes(&self) -> PyResult<Vec<(String, bool)>> {
        let run = lock_if_idle(&self.0)?;
        Ok(run
            .world()
            .attributes()
            .map(|(name, kind)| (name.into(), kind == simcore::AttributeKind::Text))
            .collect())
    }

    fn attribute(&self, name: &str) -> PyResult<Vec<Option<Value>>> {
        self.of_agents(|agent| match agent.attribute(name)? {
            AttributeValue::Number(number) => Some(Value::Number(number)),
            AttributeValue::Flag(flag) => Some(Value::Flag(flag)),
            AttributeValue::Text(text) => Some(Value::Text(text.into())),
            _ => None,
        })
    }

    fn apply_fault(&self, how: &str, agent: &str) -> PyResult<()> {
        let mut run = lock_if_idle(&self.0)?;
        let world = run.world_mut();
        let outcome = match how {
            "kill" => world.kill([agent]),
            "disconnect" => world.disconnect(agent),
            "reconnect" => world.reconnect(agent),
            _ => return Err(PyValueError::new_err(format!("there is no `{how}`"))),
        };
        outcome.map_err(|error| match error {
            ControlError::Run(error) => raise(error),
            other => raise(Failure::input(other)),
        })
    }
}
