"""Algorithms on arrays, against brute force and against the same rule for one agent."""

from dataclasses import dataclass, make_dataclass
from typing import Any, ClassVar, Self

import numpy as np
import pytest
from harness import assert_same_tables, square

import dunlin
from dunlin import arrays


def test_neighbours_and_their_sums_match_brute_force_among_other_groups_and_deaths() -> None:
    checked = []

    @arrays.algorithm("survey")
    @dataclass
    class Survey:
        def step(self, ctx: arrays.Context[None]) -> None:
            everyone = ctx.agent(0).agents()
            ids = np.array([one.id for one in everyone])
            places = np.array([one.position for one in everyone])[:, :2]
            own = np.array([one.group == "bot" for one in everyone])
            assert ctx.ids.tolist() == ids[own].tolist()
            gaps = (places - ctx.positions[:, None] + 50) % 100 - 50
            lengths = np.linalg.norm(gaps, axis=2)
            senses = (lengths <= 2) & (ids != ctx.ids[:, None])

            near = ctx.neighbours()
            assert near.counts.tolist() == senses.sum(axis=1).tolist()
            assert senses[near.owners, np.searchsorted(ids, near.ids)].all()
            kin = near.in_group("bot")
            assert (ctx.ids[near.indices[kin]] == near.ids[kin]).all()
            assert (near.indices[~kin] == len(ctx)).all()
            pulls = (gaps * (senses & own)[..., None]).sum(axis=1)
            np.testing.assert_allclose(near.sum(near.offsets, where=kin), pulls, atol=1e-9)
            means = (lengths * senses).sum(axis=1) / np.maximum(senses.sum(axis=1), 1)
            np.testing.assert_allclose(near.mean(near.distances), means)
            np.testing.assert_allclose(
                near.min(near.distances), np.where(senses, lengths, np.inf).min(axis=1)
            )
            np.testing.assert_allclose(
                near.max(near.distances), np.where(senses, lengths, -np.inf).max(axis=1)
            )
            ctx.move_by(ctx.random_directions())
            ctx.die(where=ctx.rng.chance(0.05))
            checked.append(len(ctx))

    space = {"type": "continuous", "size": [100, 100], "wrap": True}
    scenario = square(Survey, count=400, ticks=10, space=space, record={"every": 10})
    scenario["agents"]["bot"]["sensing"] = 2
    # Enough for the engine to mix the groups in memory.
    scenario["agents"]["ant"] = {"count": 2000, "algorithm": "random_walk"}
    dunlin.run(scenario)
    assert len(checked) == 10 and checked[0] == 400 and checked[-1] < 300


@arrays.algorithm("graze")
@dataclass
class Herd:
    ATTRIBUTES: ClassVar = {"energy": float, "hungry": bool, "richest": float}
    energy: arrays.Numbers
    home: arrays.Vectors
    token: arrays.Integers
    hungry: arrays.Flags

    @classmethod
    def new(cls, ctx: arrays.Context[None]) -> Self:
        return cls(ctx.rng.between(2, 9), ctx.positions, 2**62 + ctx.numbers, np.zeros(len(ctx), bool))

    def step(self, ctx: arrays.Context[None]) -> None:
        assert (self.token == 2**62 + ctx.numbers).all()
        near = ctx.neighbours()
        self.energy += ctx.rng.normal() - 0.1 * ctx.field("pheromone", ctx.positions)
        self.hungry |= self.energy < 3
        ctx.set("energy", self.energy)
        ctx.set("hungry", self.hungry)
        ctx.set("richest", np.maximum(near.max(near.get("energy")), 0))
        ctx.add_to_field("pheromone", self.home, 0.5, where=self.hungry)
        ctx.drive(ctx.rays()[:, 0] / 4, ctx.rng.below(3) - 1 + ctx.was_stopped)
        ctx.die(where=self.energy < 0)
        for row in np.flatnonzero(self.energy > 10):
            self.energy[row] -= 5
            ctx.agent(row).spawn("bot")


@dunlin.algorithm("graze")
@dataclass
class Grazer:
    ATTRIBUTES: ClassVar = Herd.ATTRIBUTES
    energy: float
    home: dunlin.Vec3
    hungry: bool = False

    @classmethod
    def new(cls, ctx: dunlin.Context) -> Self:
        return cls(ctx.rng.between(2, 9), ctx.position)

    def step(self, ctx: dunlin.Context) -> None:
        self.energy += ctx.rng.normal() - 0.1 * ctx.field("pheromone", ctx.position)
        self.hungry |= self.energy < 3
        ctx.set("energy", self.energy)
        ctx.set("hungry", self.hungry)
        ctx.set("richest", max([0, *(other.get("energy") or 0 for other in ctx.neighbours())]))
        if self.hungry:
            ctx.add_to_field("pheromone", self.home, 0.5)
        ctx.drive(ctx.rays()[0] / 4, ctx.rng.below(3) - 1 + ctx.was_stopped)
        if self.energy < 0:
            ctx.die()
        if self.energy > 10:
            self.energy -= 5
            ctx.spawn("bot")


def pasture(algorithm: object, **sections: Any) -> dict[str, Any]:
    scenario = square(algorithm, count=150, ticks=12, environment="pheromone", **sections)
    scenario["agents"]["bot"] |= {
        "sensing": 2,
        "body": {"type": "differential", "radius": 0.1},
        "sensors": {"rays": {"count": 2, "range": 2}, "position_noise": 0.05, "occlusion": True},
    }
    return scenario


@pytest.mark.parametrize("activation", ["synchronous", "random"])
def test_a_rule_on_arrays_has_the_tables_of_the_same_rule_for_one_agent(activation: str) -> None:
    sections: Any = {"activation": activation, "faults": [{"at": 3, "blind": ["bot-2"]}]}
    on_arrays = dunlin.run(pasture(Herd, **sections))
    assert {"born", "died"} <= set(on_arrays.events.kind)
    assert_same_tables(on_arrays, dunlin.run(pasture(Grazer, **sections)))


def test_a_field_must_be_an_array_with_no_default() -> None:
    for declared, complaint in [((float,), "must be Numbers"), ((arrays.Numbers, 5.0), "takes no default")]:
        rule = arrays.algorithm("rule")(make_dataclass("Rule", [("energy", *declared)]))
        with pytest.raises(dunlin.DefinitionError, match=f"`Rule.energy` .*{complaint}"):
            dunlin.run(square(rule))


def test_arrays_survive_a_checkpoint_and_a_class_with_other_fields_is_refused() -> None:
    world = dunlin.World(pasture(Herd))
    world.step(5)
    world.save("saved")
    restored = dunlin.World(pasture(Herd), checkpoint="saved")
    world.step(7)
    restored.step(7)
    assert restored.summary["digest"] == world.summary["digest"]

    @arrays.algorithm("graze")
    @dataclass
    class Thinner:
        ATTRIBUTES: ClassVar = Herd.ATTRIBUTES
        energy: arrays.Numbers

    with pytest.raises(dunlin.ScenarioError, match="6 numbers for each agent, and `Thinner` now takes 1"):
        dunlin.World(pasture(Thinner), checkpoint="saved")
