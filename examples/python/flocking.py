"""The bundled `flocking`, written agent by agent."""

from dataclasses import dataclass
from typing import Self

import dunlin
from dunlin import Vec3


@dunlin.algorithm("flocking")
@dataclass
class Bird:
    """Steers toward its neighbours, along with them, and away from the nearest."""

    @dataclass
    class Params:
        cohere: float = 0.03
        separate: float = 0.015
        separation: float = 1.0
        match: float = 0.05
        speed: float = 1.0

    @classmethod
    def new(cls, ctx: dunlin.Context[Params]) -> Self:
        ctx.set_velocity(ctx.random_direction() * ctx.params.speed)
        return cls()

    def step(self, ctx: dunlin.Context[Params]) -> None:
        params = ctx.params
        neighbours = ctx.neighbours()
        too_near = params.separation * params.separation
        cohesion = crowding = alignment = Vec3()
        for other in neighbours:
            offset = other.offset
            cohesion += offset
            alignment += other.velocity
            if offset.length_squared() < too_near:
                crowding += offset

        attraction = cohesion * params.cohere - crowding * params.separate
        share = 1 / max(len(neighbours), 1)
        turn = (attraction * ctx.velocity.length() + alignment * params.match) * share
        ctx.set_velocity((ctx.velocity + turn).normalize_or(Vec3(1, 0)) * params.speed)
