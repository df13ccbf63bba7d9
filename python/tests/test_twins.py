"""A rule in Python does what the same rule does in Rust."""

from pathlib import Path
from typing import Any

import numpy as np
import pytest
from harness import EXAMPLES, SCENARIOS, assert_same_tables

import dunlin


def twins(scenario: str, file: str, **changes: Any) -> tuple[dunlin.Run, dunlin.Run]:
    in_rust = dunlin.run(SCENARIOS / scenario, **changes)
    in_python = dunlin.run(SCENARIOS / scenario, plugins=[EXAMPLES / file], **changes)
    assert str(EXAMPLES / file) in in_python.summary["plugins"].values()
    return in_rust, in_python


@pytest.mark.parametrize(
    "radio",
    [
        {"type": "range", "range": 30, "delay": "100ms", "jitter": "50ms", "loss": 0.3},
        {"type": "ieee802_15_4"},
    ],
)
def test_gossip_has_the_same_tables_and_digest(radio: dict[str, Any]) -> None:
    changes = {"communication": radio, "record.events": ["message"], "stop.time": 8, "record.every": "1s"}
    changes |= {f"agents.{group}.algorithm.every": "2s" for group in ("west", "east")}
    in_rust, in_python = twins("gossip.yaml", "gossip.py", set=changes, seed=3)
    assert {"delivered", "lost"} <= set(in_rust.events.kind)
    assert_same_tables(in_rust, in_python)
    assert in_rust.summary["digest"] == in_python.summary["digest"]


@pytest.mark.parametrize("seed", [0, 1])
def test_foraging_has_the_same_tables(seed: int) -> None:
    faults = [{"at": 100, "kill": ["robot-3"]}]
    in_rust, in_python = twins(
        "foraging.yaml", "forage.py", seed=seed, set={"faults": faults, "stop.time": 400}
    )
    assert in_rust.summary["metrics"]["food_done"] > 10
    assert not in_rust.fields.empty
    assert_same_tables(in_rust, in_python)


@pytest.mark.parametrize("activation", ["synchronous", "random"])
def test_flocking_agent_by_agent_has_the_same_digest(activation: str) -> None:
    changes = {"activation": activation, "stop.ticks": 30}
    in_rust, in_python = twins("flocking-small.yaml", "flocking.py", set=changes)
    assert in_rust.summary["digest"] == in_python.summary["digest"]


@pytest.mark.parametrize(
    "changes",
    [
        # So many that the engine keeps them in the order of space, and not of their ids.
        {"activation": "synchronous", "agents.bird.count": 2500, "space.size": [300, 300]},
        {"activation": "random", "agents.bird.count": 60},
        {"activation": "synchronous", "space.size": [30, 30, 30], "faults": [{"at": 4, "kill": ["bird-7"]}]},
        {"activation": "synchronous", "partitions": {"count": 2, "synchronised": False}},
    ],
)
def test_flocking_on_arrays_differs_only_by_rounding(changes: dict[str, Any]) -> None:
    in_rust, in_python = twins(
        "flocking-small.yaml", "flocking_on_arrays.py", set=changes | {"stop.ticks": 12}
    )
    columns = ["id", "x", "y", "z", "vx", "vy", "vz"]
    np.testing.assert_allclose(in_python.agents[columns], in_rust.agents[columns], atol=1e-9)


def test_gossip_in_python_and_in_rust_hear_each_other() -> None:
    renamed = Path("renamed.py")
    renamed.write_text(
        (EXAMPLES / "gossip.py").read_text().replace('algorithm("gossip")', 'algorithm("hearsay")')
    )
    plain = {"faults": [], "record.every": "100ms"}
    changes = plain | {"agents.east.algorithm": {"type": "hearsay", "source": "west-0"}}
    mixed = dunlin.run(SCENARIOS / "gossip.yaml", plugins=[renamed], set=changes)
    assert mixed.summary["metrics"]["informed_min"] == 1
    assert_same_tables(mixed, dunlin.run(SCENARIOS / "gossip.yaml", set=plain))
