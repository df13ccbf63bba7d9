//! Calls that work on copies, so that nothing in them takes effect: overlays, and sensing from outside.

use std::cell::Cell;

use super::buffers::{CallBuffers, WorkerBuffers};
use super::call::{Caller, STAND_IN, Scope};
use super::effects::Failure;
use super::singleton::Singleton;
use crate::abi::{Body, Call, Cues, Hook, Member, Row};
use crate::api::{Agent, Context};
use crate::engine::error::RunError;
use crate::engine::motion::show_beliefs;
use crate::engine::observe::mark::Mark;
use crate::engine::state::WorldState;
use crate::guest::{CallHandle, NeighbourCache, guarded};
use crate::plugin::{ComponentStorage, Drafts};
use crate::values::{GroupId, Vec3};

/// Nothing is drawn for the dead, nor for one whose battery is empty or whose `new` has failed.
pub(crate) fn of_agent(
    state: &WorldState,
    role: &ComponentStorage,
    body: &Body,
) -> Result<Vec<Mark>, RunError> {
    if body.has(Body::DEAD | Body::DRAINED) {
        return Ok(Vec::new());
    }
    let population = state.population();
    let drafts = Drafts {
        bodies: &mut [believed(state, body)],
        moves: &mut [Vec3::ZERO],
        attributes: &mut population.values(body).to_vec(),
        keys: population.keys(body.group),
        first_member: body.member,
    };
    draw(state, role, Scope::Agents, &[population.rows[body.seat]], drafts)
}

pub(crate) fn of_singleton(state: &WorldState, singleton: &Singleton) -> Result<Vec<Mark>, RunError> {
    let drafts = Drafts {
        bodies: &mut [STAND_IN],
        moves: &mut [Vec3::ZERO],
        attributes: &mut singleton.values.clone(),
        keys: singleton.keys,
        first_member: Member(0),
    };
    draw(state, &singleton.role, Scope::World, &[], drafts)
}

/// Gives `visit` the context that a role would have for each working agent of its group.
pub(super) fn sense<A: Agent>(
    state: &WorldState,
    role: &ComponentStorage,
    group: GroupId,
    WorkerBuffers { attributes, call: buffers, .. }: &mut WorkerBuffers,
    params: &A::Params,
    mut visit: impl FnMut(&Context<A>),
) -> Result<(), Failure> {
    let population = state.population();
    let scene = &state.scene();
    let mut stand_in = |call: &Call| {
        let lists = Cell::new(NeighbourCache::NONE);
        guarded(|| visit(&Context::new(CallHandle::new(call, 0, &lists), params))).is_ok()
    };
    let works = |body: &&Body| body.group == group && !body.has(Body::DRAINED);
    for body in population.in_id_order().filter(works) {
        attributes.clear();
        attributes.extend(population.values(body));
        buffers.neighbours.forget();
        let drafts = Drafts {
            bodies: &mut [believed(state, body)],
            moves: &mut [Vec3::ZERO],
            attributes,
            keys: population.keys(group),
            first_member: body.member,
        };
        let rows = &[population.rows[body.seat]];
        let mut caller = Caller { state, scene, scope: Scope::Agents, rows, drafts, buffers };
        // SAFETY: in a world that has not failed, a living agent has its states, and nothing else runs.
        let called = unsafe { caller.call_from(0, role, Hook::OVERLAY, &Cues::NONE, Some(&mut stand_in)) };
        called.map_err(|(_, failure)| failure)?;
    }
    Ok(())
}

/// The draft of an agent that is called alone.
fn believed(state: &WorldState, body: &Body) -> Body {
    let mut draft = *body;
    show_beliefs(state, &mut draft);
    Body { member: Member(0), ..draft }
}

fn draw(
    state: &WorldState,
    role: &ComponentStorage,
    scope: Scope,
    rows: &[Row],
    drafts: Drafts,
) -> Result<Vec<Mark>, RunError> {
    if !role.has_state(drafts.first_member) {
        return Ok(Vec::new());
    }
    let scene = &state.scene();
    let mut buffers = CallBuffers::default();
    let drafts =
        Drafts { bodies: drafts.bodies, moves: drafts.moves, attributes: drafts.attributes, ..drafts };
    let mut caller = Caller { state, scene, scope, rows, drafts, buffers: &mut buffers };
    // SAFETY: the one member has a state. Overlays are drawn through a `&World`, which stays on one thread.
    unsafe { caller.call(role, Hook::OVERLAY, &Cues::NONE) }.map_err(|failure| failure.into_error(state))?;
    Ok(buffers.marks)
}
