//! One agent's step, when agents act one after another. Its body and attributes change at once.

use super::desk::Desk;
use super::effects::Failure;
use super::hands::Hands;
use super::movement::Mover;
use super::session::{Scope, Session};
use super::stage::Bench;
use super::swarm::Swarm;
use crate::abi::{Call, Cues, Dealt, Hook, Notice, Scene, Slice};
use crate::geometry::Vec3;
use crate::neighbours::prefetch;
use crate::plugin::{Drafts, Invocation, Role};

/// Fewer bodies than this stay in the cache.
const FETCH_AHEAD_FROM: usize = 2048;

/// What else the agent asked for is left among the bench's effects.
#[inline(always)]
pub(super) fn take(
    swarm: &mut Swarm,
    roles: &[Vec<Role>],
    Bench { attributes, desk, .. }: &mut Bench,
    seat: u32,
    notices: Option<&Hands<Notice>>,
) -> Result<(), Failure> {
    let population = &swarm.population;
    let rows = [population.rows[seat as usize]];
    let (mut bodies, mut moves) = ([population.bodies[rows[0] as usize]], [Vec3::ZERO]);
    if !bodies[0].is_alive() {
        return Ok(());
    }
    let (roles, facts) = (&roles[bodies[0].group.index()], population.facts[bodies[0].group.index()]);
    let (first, width) = (bodies[0].attributes as usize, facts.keys.range().len());
    if attributes.len() < width {
        attributes.resize(width, 0.0);
    }
    let attributes = &mut attributes[..width];
    copy_few(&population.attributes.values[first..][..width], attributes);
    desk.neighbours.forget();

    let scene = swarm.scene(&population.bodies);
    let drafts = Drafts { bodies: &mut bodies, moves: &mut moves, attributes, keys: facts.keys };
    let mut turn = Turn { swarm, scene: &scene, rows: &rows, drafts, desk };
    if let Some(Hands { spans, items }) = notices {
        let dealt = Dealt { spans: Slice::new(&spans[seat as usize..]), items: Slice::new(items) };
        for role in roles.iter().filter(|role| role.description().notices_proximity) {
            turn.call(role, Hook::PROXIMITY, &Cues { proximity: Some(&dealt), ..Cues::NONE })?;
        }
    }
    for role in roles {
        turn.call(role, Hook::STEP, &Cues::NONE)?;
    }

    let [body] = &mut bodies;
    let from = body.position;
    let moved = Mover::new(swarm, facts.max_speed, true).settle(body, &moves[0]);
    let may_have_moved = moved.map_err(|cause| Failure { seat: Some(seat), cause })?;
    copy_few(attributes, &mut swarm.population.attributes.values[first..][..width]);
    if may_have_moved {
        desk.neighbours.foresight.notice_move(swarm, from, body.position);
    }
    swarm.replace_alone(rows[0], body, may_have_moved);
    Ok(())
}

struct Turn<'a> {
    swarm: &'a Swarm,
    scene: &'a Scene<'a>,
    rows: &'a [u32],
    drafts: Drafts<'a>,
    desk: &'a mut Desk,
}

impl Turn<'_> {
    #[inline(always)]
    fn call(&mut self, role: &Role, hook: Hook, cues: &Cues) -> Result<(), Failure> {
        let mut session = Session::new(self.swarm, role, Scope::Agents, self.rows, self.desk);
        let invocation = Invocation { hook, scene: self.scene, cues, copy: Call::BY_ID };
        let outcome = role.run(invocation, &mut self.drafts, 0, &mut session);
        outcome.map_err(|_| Failure { seat: Some(self.drafts.bodies[0].seat), cause: session.into_cause() })
    }
}

/// Most groups have at most two attributes, and for those a call to `memcpy` costs more than the copy.
#[inline(always)]
fn copy_few(from: &[f64], to: &mut [f64]) {
    match (from, to) {
        ([], _) => {}
        ([a], [x]) => *x = *a,
        ([a, b], [x, y]) => (*x, *y) = (*a, *b),
        (from, to) => to.copy_from_slice(from),
    }
}

/// Fetches, in stages, what the agents in these seats will need when their turns come. Bodies come
/// early enough for a batch of neighbour lists.
#[inline(always)]
pub(super) fn fetch_ahead(swarm: &Swarm, roles: &[Vec<Role>], seats: &[u32]) {
    let population = &swarm.population;
    if population.bodies.len() >= FETCH_AHEAD_FROM
        && let Some(seats) = seats.first_chunk::<24>()
    {
        prefetch(population.rows.get(seats[23] as usize));
        prefetch(Some(population.body(seats[19])));
        let body = population.body(seats[2]);
        prefetch(population.attributes.values.get(body.attributes as usize));
        roles[body.group.index()].iter().for_each(|role| role.prefetch(body.member as usize));
    }
}
