"""Dunlin, a swarm simulator.

Algorithms on arrays are in `dunlin.arrays`, and learning environments in `dunlin.rl`.
"""

# Every worker imports this, so NumPy, pandas and matplotlib are imported only where they are used.
import sys

from dunlin import _native
from dunlin._definition import algorithm, environment, objective
from dunlin._encoding import SavedState, Unsigned
from dunlin._library import check, evaluate, resume, run, sweep, threshold, tune
from dunlin._native import (
    Context,
    Habitat,
    Influence,
    Item,
    Neighbour,
    Other,
    Overlay,
    Overview,
    Random,
    Vec3,
    View,
    Zone,
)
from dunlin._params import Duration, param
from dunlin._results import Experiment, Run, Verdict, open
from dunlin._world import World
from dunlin.errors import (
    ContextError,
    DefinitionError,
    DunlinError,
    DunlinWarning,
    EncodingError,
    Refusal,
    RunError,
    ScenarioError,
)
from dunlin.values import (
    Bounds,
    ItemKind,
    ItemOutcome,
    ItemState,
    Met,
    News,
    Progress,
    Received,
    SpaceKind,
    Unacknowledged,
)

__version__ = _native.VERSION

__all__ = [
    "Bounds",
    "Context",
    "ContextError",
    "DefinitionError",
    "DunlinError",
    "DunlinWarning",
    "Duration",
    "EncodingError",
    "Experiment",
    "Habitat",
    "Influence",
    "Item",
    "ItemKind",
    "ItemOutcome",
    "ItemState",
    "Met",
    "Neighbour",
    "News",
    "Other",
    "Overlay",
    "Overview",
    "Progress",
    "Random",
    "Received",
    "Refusal",
    "Run",
    "RunError",
    "SavedState",
    "ScenarioError",
    "SpaceKind",
    "Unacknowledged",
    "Unsigned",
    "Vec3",
    "Verdict",
    "View",
    "World",
    "Zone",
    "algorithm",
    "check",
    "environment",
    "evaluate",
    "objective",
    "open",
    "param",
    "resume",
    "run",
    "sweep",
    "threshold",
    "tune",
]

# With -P, no file in a worker's folder takes the place of a module.
_native.install(_native.__file__, sys.executable, ["-P", "-m", "dunlin"])
