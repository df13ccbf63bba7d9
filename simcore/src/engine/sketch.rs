//! Has a component draw its overlay. It works on copies, so nothing that it does takes effect.

use super::desk::Desk;
use super::effects::Failure;
use super::error::RunError;
use super::mark::Mark;
use super::session::{Scope, Session};
use super::solo::{STAND_IN, Solo};
use super::swarm::Swarm;
use crate::abi::{Body, Cues, Hook, Span};
use crate::geometry::Vec3;
use crate::plugin::{Drafts, Invocation, Role};

pub(crate) fn of_agent(swarm: &Swarm, role: &Role, body: &Body) -> Result<Vec<Mark>, RunError> {
    let (population, keys) = (&swarm.population, swarm.population.keys(body.group));
    let (rows, values) = ([population.rows[body.seat as usize]], population.attributes.of(body, keys));
    sketch(swarm, role, &rows, *body, (keys, values))
}

pub(crate) fn of_solo(swarm: &Swarm, solo: &Solo) -> Result<Vec<Mark>, RunError> {
    sketch(swarm, &solo.role, &[], STAND_IN, (solo.keys, &solo.values))
}

fn sketch(
    swarm: &Swarm,
    role: &Role,
    rows: &[u32],
    body: Body,
    (keys, values): (Span, &[f64]),
) -> Result<Vec<Mark>, RunError> {
    let (scene, mut desk) = (swarm.scene(&swarm.population.bodies), Desk::default());
    let scope = if rows.is_empty() { Scope::World } else { Scope::Agents };
    let invocation = Invocation { hook: Hook::OVERLAY, scene: &scene, cues: &Cues::NONE, copy: scope.copy() };
    let drafts =
        Drafts { bodies: &mut [body], moves: &mut [Vec3::ZERO], attributes: &mut values.to_vec(), keys };
    let mut session = Session::new(swarm, role, scope, rows, &mut desk);
    role.run_aside(invocation, drafts, &mut session).map_err(|_| {
        Failure { seat: rows.first().map(|_| body.seat), cause: session.into_cause() }.into_error(swarm)
    })?;
    Ok(desk.marks)
}
