"""The bundled `flocking`, written for the whole flock at once."""

from dataclasses import dataclass
from typing import Self

import numpy as np

import dunlin
from dunlin import arrays


@arrays.algorithm("flocking")
@dataclass
class Flock:
    """Steers toward its neighbours, along with them, and away from the nearest."""

    @dataclass
    class Params:
        cohere: float = 0.03
        separate: float = 0.015
        separation: float = 1.0
        match: float = 0.05
        speed: float = dunlin.param(1.0, minimum=1e-9)

    @classmethod
    def new(cls, ctx: arrays.Context[Params]) -> Self:
        ctx.set_velocities(ctx.random_directions() * ctx.params.speed)
        return cls()

    def step(self, ctx: arrays.Context[Params]) -> None:
        params = ctx.params
        near = ctx.neighbours()
        cohesion = near.sum(near.offsets)
        crowding = near.sum(near.offsets, where=near.distances < params.separation)
        alignment = near.sum(near.velocities)

        attraction = cohesion * params.cohere - crowding * params.separate
        turn = (attraction * params.speed + alignment * params.match) / np.maximum(near.counts, 1)[:, None]
        headings = ctx.velocities + turn
        ctx.set_velocities(headings * (params.speed / np.linalg.norm(headings, axis=1, keepdims=True)))
