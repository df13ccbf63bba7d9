"""The exceptions that Dunlin raises, and the one that it takes from a plugin."""

from __future__ import annotations

import json
import os
import reprlib
import traceback
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from dunlin._results import Run


class DunlinError(Exception):
    """The base of all of Dunlin's own."""


class ScenarioError(DunlinError, ValueError):
    """A scenario, a file that it names or an argument is at fault."""

    file: str | None = None
    line: int | None = None
    """From 1. A scenario that was given as a dict has none."""


class RunError(DunlinError):
    """A run has failed. If a hook has raised, that exception is the `__cause__`."""

    component: str | None = None
    agent: str | None = None
    tick: int | None = None
    run: Run | None = None
    """From `dunlin.run`, the tables of all that came before the error."""


class ContextError(DunlinError, RuntimeError):
    """A context cannot do as it is asked, or was kept past its hook."""


class DefinitionError(DunlinError, TypeError):
    """A class cannot be a component as it is written."""


class EncodingError(DunlinError, TypeError):
    """A state or a message holds what its declaration does not allow."""


class DunlinWarning(UserWarning):
    """Something looked wrong, but did not keep the work from being done."""


class Refusal(Exception):
    """Raise it in `check`, or in the `new` of an objective or environment, to refuse a world.

    Users see it at the line of the scenario that has the parameter, or else the component.
    """

    def __init__(self, reason: str, parameter: str = "") -> None:
        super().__init__(reason)
        self.parameter = parameter


def _shown(value: object) -> str:
    return reprlib.repr(value)


def _describe(error: BaseException) -> str:
    """One line, which is what a sweep keeps, and then the traceback without Dunlin's own frames."""
    told = traceback.TracebackException.from_exception(error)
    own = (os.path.dirname(__file__) + os.sep, "<frozen importlib")
    told.stack[:] = [frame for frame in told.stack if not frame.filename.startswith(own)]
    lines = list(told.format())
    if isinstance(error, DunlinError):
        summary = str(error)
    else:
        summary = f"{type(error).__name__}: {error}".removesuffix(": ")
    if not isinstance(error, SyntaxError | BaseExceptionGroup):
        del lines[-len(list(told.format_exception_only())) :]
    return f"{summary}\n{''.join(lines)}".rstrip()


def _of_json(facts: str, cause: BaseException | None) -> BaseException:
    return _of_facts(json.loads(facts), cause)


def _of_facts(facts: dict[str, Any], cause: BaseException | None) -> BaseException:
    """The exception for one of the command's failures."""
    if isinstance(cause, KeyboardInterrupt) or facts["kind"] == "interrupted":
        return cause or KeyboardInterrupt()
    # Python shows the cause's traceback itself.
    message = facts["message"].partition("\n")[0] if cause else facts["message"]
    error: DunlinError
    if facts["kind"] == "run":
        error = RunError(message)
        error.component = facts.get("component")
        error.agent = facts.get("agent")
        error.tick = facts.get("tick")
    elif facts["kind"] != "input":
        error = DunlinError(message)
    elif "file" not in facts:
        error = ScenarioError(message)
    elif facts["file"] == "--set":
        error = ScenarioError(f"{message}\n    in the change {facts['text']}")
    else:
        error = ScenarioError(f"{facts['file']}:{facts['line']}: {message}\n    {facts['text'].strip()}")
        error.file = facts["file"]
        error.line = facts["line"]
    error.__cause__ = cause
    return error
