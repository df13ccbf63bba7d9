"""Calls all that a hook is given with odd arguments, and prints how many calls it has survived.

It is a program of its own, so that a crash fails one test.
"""

import contextlib
import itertools
import math
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

import dunlin
from dunlin import arrays

ODD = [
    *(None, 0, -1, 2**64 - 1, 2**64 - 2, 1e300, math.nan, "", "bot", "food", "energy", "pheromone", [3]),
    *(
        (1, 1),
        (1e300, -1e300),
        np.zeros((3, 2)),
        np.zeros((0, 2)),
        np.ones(3, bool),
        np.zeros((3, 4))[:, ::2],
    ),
]
SPACES = [
    {"type": "continuous", "size": [9, 9], "obstacles": [{"rect": [4, 4, 5, 5]}]},
    {"type": "continuous", "size": [9, 9, 9], "wrap": True},
    {"type": "grid", "size": [9, 9]},
    {"type": "graph", "edges": [["a", "b"], ["b", "c"]]},
]
calls = 0


def abuse(target: Any) -> None:
    global calls
    for name in (name for name in dir(target) if not name.startswith("_")):
        method = None
        with contextlib.suppress(Exception):
            method = getattr(target, name)
        for count in range(3) if callable(method) else ():
            for arguments in itertools.product(ODD, repeat=count):
                calls += 1
                # A panic of Rust is no `Exception`, and so ends the run.
                with contextlib.suppress(Exception):
                    method(*arguments)  # type: ignore[misc]
    for cls in dunlin.Vec3, dunlin.View, dunlin.Context, dunlin.Habitat, dunlin.Neighbour:
        with contextlib.suppress(TypeError):
            target.__class__ = cls
        with contextlib.suppress(TypeError):
            abuse(object.__new__(cls))


@dunlin.algorithm("one")
@dataclass
class One:
    ATTRIBUTES: ClassVar = {"energy": float}

    def step(self, ctx: dunlin.Context) -> None:
        for target in *ctx.neighbours()[:1], ctx.rng, ctx.position, ctx:
            abuse(target)
        raise StopIteration


@arrays.algorithm("all")
@dataclass
class All:
    ATTRIBUTES: ClassVar = {"energy": float}

    def step(self, ctx: Any) -> None:
        for target in ctx.neighbours(), ctx.rng, ctx, ctx._members:
            abuse(target)
        raise StopIteration


@dunlin.environment("around")
@dataclass
class Around:
    FIELDS: ClassVar = ["pheromone"]

    def step(self, world: dunlin.Habitat) -> None:
        abuse(world)
        raise StopIteration


for space, algorithm in itertools.product(SPACES, [One, All, "static"]):
    agents = {"bot": {"count": 3, "algorithm": algorithm}}
    scenario = {"space": space, "agents": agents, "items": {"food": {"count": 2}}, "environment": Around}
    try:
        dunlin.run(scenario | {"stop": {"ticks": 1}})
    except dunlin.RunError as error:
        assert isinstance(error.__cause__, StopIteration), error
print(calls)
