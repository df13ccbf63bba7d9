"""The commands as functions."""

from __future__ import annotations

import json
import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypedDict, Unpack

from dunlin._command import Changes, PathLike, Request, Scenario, call, call_apart, request
from dunlin._results import Experiment, Folder, Run, Verdict, open
from dunlin.errors import RunError, ScenarioError

if TYPE_CHECKING:
    import pandas as pd

Format = Literal["csv", "parquet"]


def run(
    scenario: Scenario,
    *,
    out: PathLike | None = None,
    force: bool = False,
    format: Format = "csv",
    **changes: Unpack[Changes],
) -> Run:
    """Runs a scenario to its end, in this process.

    The results go into `out`, or else into a temporary folder that lasts as long as the `Run`.
    `force` lets them replace an earlier run's.
    """
    folder = Folder(out)
    return _recorded(request("run", scenario, changes, out=folder.path, force=force, format=format), folder)


def resume(folder: PathLike, **changes: Unpack[Changes]) -> Run | Experiment:
    """Goes on from a run's newest checkpoint, or with what is missing of an experiment."""
    asked = request("resume", folder, changes)
    if isinstance(open(folder, quiet=True), Run):
        return _recorded(asked, Folder(folder))
    return Experiment(Folder(folder), call_apart(asked))


def _recorded(asked: Request, folder: Folder) -> Run:
    try:
        return Run(folder, call(asked).text)
    except RunError as error:
        if (folder.path / "unfinished.json").exists():
            error.run = Run(folder)
        raise


class ExperimentOptions(Changes, total=False):
    """Each is the flag of the same name."""

    out: PathLike | None
    """Without it, the results last as long as the `Experiment`."""
    jobs: int | None
    format: Format | None
    retry_failed: bool
    recheck: bool
    slurm: bool
    sbatch_args: Sequence[str]


def _experiment(command: str, scenario: Scenario, options: ExperimentOptions) -> Experiment:
    changes: Any = dict(options)
    out = changes.pop("out", None)
    if out is None and not isinstance(scenario, Mapping) and os.path.isdir(scenario):
        out = scenario
    if out is None and changes.get("slurm"):
        raise ScenarioError("`slurm` needs `out`, a folder that every node can reach")
    flags = {name: changes.pop(name, None) for name in ("jobs", "format", "retry_failed", "recheck", "slurm")}
    flags["sbatch_arg"] = list(changes.pop("sbatch_args", ()))
    folder = Folder(out)
    return Experiment(folder, call_apart(request(command, scenario, changes, out=folder.path, **flags)))


def sweep(scenario: Scenario, **options: Unpack[ExperimentOptions]) -> Experiment:
    """Runs a scenario's `sweep` section in worker processes, or what is missing of it in `out`."""
    return _experiment("sweep", scenario, options)


def threshold(scenario: Scenario, **options: Unpack[ExperimentOptions]) -> Experiment:
    """Finds the value at which the swarm stops succeeding, as the scenario's `threshold` section asks."""
    return _experiment("threshold", scenario, options)


def tune(scenario: Scenario, **options: Unpack[ExperimentOptions]) -> Experiment:
    """Finds the values that score best, as the scenario's `tune` section asks."""
    return _experiment("tune", scenario, options)


def check(
    scenario: Scenario, *, out: PathLike | None = None, jobs: int | None = None, **changes: Unpack[Changes]
) -> Verdict:
    """Looks for the smallest world that breaks a law, or a property of the scenario's `check` section."""
    answer = call_apart(request("check", scenario, changes, out=out and Path(out), jobs=jobs))
    facts = answer.result
    return Verdict(
        facts["passed"], facts["cases"], facts["failed_property"], facts.get("detail"), answer.text
    )


class EvaluationOptions(TypedDict, total=False):
    set: Mapping[str, Any] | None
    plugins: Sequence[PathLike | type]
    jobs: int | None
    out: PathLike | None


def evaluate(
    scenario: Scenario,
    points: Iterable[Mapping[str, Any]] | pd.DataFrame,
    seeds: int | range = 1,
    *,
    timeout: float | None = None,
    **options: Unpack[EvaluationOptions],
) -> pd.DataFrame:
    """Runs each point on each seed, in worker processes.

    A point is values by their paths, as a dict or as a row of a table. `seeds` is how many, from 0, or a
    range of them. The result has the columns of a sweep's `runs` after `point`, which counts from 0, and is
    in the order of points and then of seeds. A run that fails, or takes more than `timeout` seconds, is a
    row with the status `failed` and no figures.
    """
    import pandas as pd

    rows = points.to_dict("records") if isinstance(points, pd.DataFrame) else list(points)
    seeds = seeds if isinstance(seeds, range) else range(seeds)
    if not rows or not all(isinstance(row, Mapping) for row in rows):
        raise ScenarioError(
            '`points` must be a list of dicts, such as [{"agents.drone.count": 5}], or a table'
        )
    if not seeds or seeds.step != 1:
        raise ScenarioError(f"`seeds` must be at least one, with no gaps, and is {seeds}")
    # A sweep refuses two variants with the same values, and a sampler may well give such points.
    firsts: dict[str, int] = {}
    variants = [firsts.setdefault(_spelling(row), index) for index, row in enumerate(rows)]
    section = {
        "seeds": len(seeds),
        "variants": {index: rows[index] for index in firsts.values()},
        "timeout": timeout,
    }
    changes = {**(options.get("set") or {}), "sweep": section}
    of_sweep: Any = {**options, "set": changes, "seed": seeds.start}
    runs = _experiment("sweep", scenario, of_sweep).runs.astype({"variant": int})
    wanted = pd.DataFrame({"point": range(len(rows)), "variant": variants})
    return wanted.merge(runs).drop(columns="variant").sort_values(["point", "seed"], ignore_index=True)


def _spelling(point: object) -> str:
    """The same for points that differ only in their order, or as 1 does from 1.0."""

    def number(text: str) -> float:
        return int(float(text)) if float(text).is_integer() else float(text)

    return json.dumps(json.loads(Request([]).as_json(point, "a point"), parse_float=number), sort_keys=True)
