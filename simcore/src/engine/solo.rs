//! Calls a component that has no body.

use super::effects::Failure;
use super::session::{Desk, Session};
use super::swarm::Swarm;
use crate::abi::{Body, Cues, Hook, Span};
use crate::geometry::Vec3;
use crate::id::GroupId;
use crate::plugin::{Drafts, Instance, Invocation, Role};
use crate::random::Random;

/// A component of which the world has one, with its metrics.
pub(crate) struct Solo {
    pub role: Role,
    keys: Span,
    /// One for each metric that it declares. NaN is unset.
    pub values: Vec<f64>,
    pub desk: Desk,
}

impl Solo {
    /// It has no state until it is called with `Hook::NEW`.
    pub fn new(instance: Instance, random: Random, swarm: &mut Swarm) -> Self {
        let keys = swarm.population.attributes.declare(instance.component());
        let mut role = Role::new(instance, random, 0, keys);
        role.enlist(0..1);
        Self { role, keys, values: vec![f64::NAN; keys.range().len()], desk: Desk::default() }
    }

    /// Runs a hook that sees the world as it is.
    pub fn call(&mut self, swarm: &Swarm, hook: Hook, cues: &Cues) -> Result<(), Failure> {
        self.call_among(swarm, &swarm.population.bodies, hook, cues)
    }

    /// Runs a hook that sees these bodies, row for row.
    pub fn call_among(
        &mut self,
        swarm: &Swarm,
        bodies: &[Body],
        hook: Hook,
        cues: &Cues,
    ) -> Result<(), Failure> {
        let invocation = Invocation { hook, scene: &swarm.scene(bodies), cues };
        call_without_body(swarm, &self.role, invocation, (self.keys, &mut self.values), &mut self.desk)
    }

    /// The metrics, in the order in which they are declared.
    pub fn metrics(&self) -> impl Iterator<Item = Option<f64>> {
        self.values.iter().map(|&value| (!value.is_nan()).then_some(value))
    }
}

/// Lets an algorithm look over its parameters and the world.
pub(crate) fn check(swarm: &Swarm, role: &Role) -> Result<(), Failure> {
    let scene = swarm.scene(&swarm.population.bodies);
    let invocation = Invocation { hook: Hook::CHECK, scene: &scene, cues: &Cues::default() };
    call_without_body(swarm, role, invocation, (Span::default(), &mut []), &mut Desk::default())
}

fn call_without_body(
    swarm: &Swarm,
    role: &Role,
    invocation: Invocation,
    (keys, attributes): (Span, &mut [f64]),
    desk: &mut Desk,
) -> Result<(), Failure> {
    let (position, velocity) = (Vec3::ZERO, Vec3::ZERO);
    let stand_in =
        Body { position, velocity, seat: 0, member: 0, attributes: 0, group: GroupId(0), flags: 0 };
    let mut drafts = Drafts { bodies: &mut [stand_in], moves: &mut [Vec3::ZERO], attributes, keys };
    let mut session = Session::new(swarm, role, &[], desk);
    match role.run(invocation, &mut drafts, 0, &mut session) {
        Ok(()) => Ok(()),
        Err(_) => Err(Failure { seat: None, cause: session.into_cause() }),
    }
}
