"""Calls the `dunlin` command as a function: in this process, or in one of its own."""

import inspect
import json
import os
import subprocess
import sys
import tempfile
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeAlias, TypedDict

from dunlin import _native
from dunlin._definition import Definition, definition_of
from dunlin._loading import file_being_loaded
from dunlin._params import coordinates
from dunlin.errors import DunlinError, DunlinWarning, ScenarioError, _of_facts, _shown

PathLike: TypeAlias = str | os.PathLike[str]
Scenario: TypeAlias = PathLike | Mapping[str, Any]
"""A YAML file, or its contents. The paths in a dict start from the working folder."""


class Changes(TypedDict, total=False):
    """What every function that takes a scenario also takes."""

    seed: int | None
    """In place of the scenario's, or the first of an experiment's."""
    set: Mapping[str, Any] | None
    """Values by their paths, as in `{"agents.drone.count": 50}`."""
    plugins: Sequence[PathLike | type]
    """Files, crate folders and decorated classes, beside the scenario's own."""
    threads: int | None


@dataclass
class Request:
    arguments: list[str]
    values: str | None = None
    """The scenario in JSON, if it has no file."""
    classes: list[type] = field(default_factory=list)

    @property
    def definitions(self) -> list[Definition]:
        return [definition_of(cls) for cls in dict.fromkeys(self.classes)]

    def as_json(self, value: object, what: str) -> str:
        """A decorated class stands for its name, and joins the plugins."""

        def plain(inner: Any) -> Any:
            if isinstance(inner, type):
                self.classes.append(inner)
                return definition_of(inner).name
            if isinstance(inner, os.PathLike):
                return os.fspath(inner)
            if isinstance(inner, Mapping):
                return dict(inner)
            if isinstance(inner, _native.Vec3):
                return coordinates(inner)
            if isinstance(inner, range):
                return list(inner)
            if hasattr(inner, "tolist"):
                return inner.tolist()
            raise ScenarioError(f"{what} holds {_shown(inner)}, which no scenario can")

        try:
            return json.dumps(value, default=plain, allow_nan=False, ensure_ascii=False)
        except DunlinError:
            raise
        except (ValueError, TypeError, RecursionError) as error:
            raise ScenarioError(f"{what} cannot be part of a scenario: {error}") from None


def request(command: str, scenario: Scenario, changes: Changes, **flags: object) -> Request:
    """A flag that is None or False is left out, and a list is repeated."""
    if file := file_being_loaded():
        raise DunlinError(
            f'{file.name} starts a run while it is loaded as a plugin; put that under `if __name__ == "__main__":`'
        )
    if unknown := changes.keys() - Changes.__annotations__:
        raise TypeError(f"got an unexpected keyword argument {unknown.pop()!r}")
    plugins = changes.get("plugins", ())
    if isinstance(plugins, str | os.PathLike | type):
        raise TypeError("`plugins` must be a list")
    made = Request([command], classes=[plugin for plugin in plugins if isinstance(plugin, type)])
    flags |= {
        "seed": changes.get("seed"),
        "threads": changes.get("threads"),
        "plugin": [os.fspath(plugin) for plugin in plugins if not isinstance(plugin, type)],
        "set": [
            f"{path}={made.as_json(new, f'`{path}`')}" for path, new in (changes.get("set") or {}).items()
        ],
    }
    for name, given in flags.items():
        flag = "--" + name.replace("_", "-")
        for value in given if isinstance(given, list) else [given]:
            if value is not None and value is not False:
                made.arguments.append(flag if value is True else f"{flag}={value}")
    if isinstance(scenario, Mapping):
        made.values = made.as_json(scenario, "the dict")
        scenario = "<dict>"
    made.arguments += ["--", os.fspath(scenario)]
    return made


@dataclass
class Answer:
    result: Any
    """As `--json` prints it."""
    text: str


def warn(messages: Sequence[str]) -> None:
    """Each is shown at the user's own line."""
    level = 1
    frame = inspect.currentframe()
    while frame and frame.f_globals.get("__name__", "").partition(".")[0] == "dunlin":
        frame = frame.f_back
        level += 1
    for message in messages:
        warnings.warn(message, DunlinWarning, stacklevel=level)


def _checked(reply: str, cause: BaseException | None) -> Answer:
    answer = json.loads(reply)
    failure = answer["failure"]
    warn(answer["warnings"])
    # A check that fails has a result to say so.
    if failure and failure["kind"] != "reported":
        raise _of_facts(failure, cause)
    return Answer(answer["result"], answer["text"])


def call(asked: Request) -> Answer:
    return _checked(*_native.call(asked, False))


def call_apart(asked: Request) -> Answer:
    """For a command that has workers, whose signals and crashes must stay away from the caller."""
    command, *arguments = asked.arguments
    files = dict.fromkeys(f"--plugin={_file_of(cls)}" for cls in asked.classes)
    with tempfile.TemporaryDirectory() as folder:
        request_file = Path(folder, "request.json")
        request_file.write_text(
            json.dumps({"arguments": [command, *files, *arguments], "values": asked.values})
        )
        program = "import sys, dunlin._command; dunlin._command.answer(sys.argv[1])"
        ended = subprocess.run(
            [sys.executable, "-P", "-c", program, request_file], stdin=subprocess.DEVNULL, check=False
        )
        reply = request_file.with_name("reply.json")
        if not reply.exists():
            raise DunlinError(f"`dunlin {command}` ended with the status {ended.returncode}, and no answer")
        return _checked(reply.read_text("utf-8"), None)


def answer(request_file: str) -> None:
    """The other end of `call_apart`."""
    from dunlin.__main__ import prepare_process

    prepare_process()
    reply, _ = _native.call(Request(**json.loads(Path(request_file).read_text())), True)
    Path(request_file).with_name("reply.json").write_text(reply, "utf-8")


def _file_of(cls: type) -> str:
    name = definition_of(cls).name
    file: str | None = getattr(sys.modules.get(cls.__module__), "__file__", None)
    if file is None or "<locals>" in cls.__qualname__:
        raise ScenarioError(
            f"workers load `{name}` from a file, and `{cls.__qualname__}` is at the top level of none; "
            "save it as a .py file, in a notebook with %%writefile, and name that in `plugins`"
        )
    return file
