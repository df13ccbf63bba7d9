"""The decorators that make components of classes, and what the engine asks of such a class."""

import dataclasses
import difflib
import functools
import inspect
import json
from collections.abc import Callable
from typing import Any, ClassVar, TypeVar

from dunlin._encoding import Encoding, SavedState
from dunlin._hints import spelled
from dunlin._params import NO_PARAMS, form_of
from dunlin.errors import DefinitionError, EncodingError, Refusal, _shown
from dunlin.values import SpaceKind

C = TypeVar("C", bound=type)

_ATTRIBUTE_KINDS = {float: "number", int: "number", bool: "flag", str: "text"}
_CLASS_HOOKS = ("new", "check", "precompute", "prepare", "cell_side", "migrate")


class Definition:
    """A decorated class, checked. The native module calls its methods."""

    kind: ClassVar[str]
    hooks: ClassVar[tuple[str, ...]]
    declares_attributes_in: ClassVar[str] = "ATTRIBUTES"

    def __init__(self, cls: Any, name: str) -> None:
        self.cls = cls
        self.name = name
        self.title = cls.__name__
        if "__dataclass_fields__" not in vars(cls):
            raise DefinitionError(f"`{self.title}` must be a dataclass, whose fields are its state")
        self._check_hooks()
        # A dataclass with no docstring is given its signature as one.
        self.doc = "" if cls.__doc__.startswith(f"{self.title}(") else inspect.cleandoc(cls.__doc__)
        self.state_version = self._constant("STATE_VERSION", int, 1)
        self.attributes = self._attributes()
        self._message = Encoding(getattr(cls, "Message", Any), "message")
        if not hasattr(cls, "Params"):
            self._params = NO_PARAMS
        elif dataclasses.is_dataclass(cls.Params):
            self._params = form_of(cls.Params, "Params")
        else:
            raise DefinitionError(f"`{self.title}.Params` must be a dataclass")

    def _check_hooks(self) -> None:
        for name in dir(self.cls):
            member = inspect.getattr_static(self.cls, name, None)
            is_of_class = isinstance(member, classmethod | staticmethod)
            if name in self.hooks and name in _CLASS_HOOKS and inspect.isfunction(member):
                raise DefinitionError(f"`{self.title}.{name}` has no state to run on; make it a @classmethod")
            if name in self.hooks and name not in _CLASS_HOOKS and is_of_class:
                raise DefinitionError(f"`{self.title}.{name}` must be a plain method, which takes `self`")
            if name not in self.hooks and (inspect.isfunction(member) or is_of_class):
                self._check_is_no_hook(name)

    def _check_is_no_hook(self, name: str) -> None:
        """A method that was meant as one would never run, with no word of why."""
        if name in Algorithm.hooks and name.startswith("on_"):
            raise DefinitionError(f"`{self.title}.{name}` would never be called in such a component")
        likeness = 0.85 if name.startswith("on") else 1
        for hook in difflib.get_close_matches(name.lower(), self.hooks, n=1, cutoff=likeness):
            if not hasattr(self.cls, hook):
                raise DefinitionError(f"`{self.title}.{name}` is no hook; did you mean `{hook}`?")

    def _constant(self, name: str, types: Any, default: Any) -> Any:
        if name in {field.name for field in dataclasses.fields(self.cls)}:
            raise DefinitionError(
                f"`{self.title}.{name}` is a field; annotate it as a ClassVar, or not at all"
            )
        value = getattr(self.cls, name, default)
        if not isinstance(value, types):
            raise DefinitionError(f"`{self.title}.{name}` must be a {spelled(types)}, not {_shown(value)}")
        return value

    def _attributes(self) -> list[tuple[str, str]]:
        declared = self._constant(self.declares_attributes_in, dict, {})
        for name, cls in declared.items():
            if not isinstance(name, str) or cls not in _ATTRIBUTE_KINDS:
                raise DefinitionError(
                    f"`{self.title}.{self.declares_attributes_in}` must map names to float, bool or str, "
                    f"and has {name!r}: {spelled(cls)}"
                )
        return [(name, _ATTRIBUTE_KINDS[cls]) for name, cls in declared.items()]

    def _message_name(self) -> str:
        """Algorithms hear each other when this is the same."""
        message = getattr(self.cls, "Message", Any)
        name: str = self._constant("MESSAGE_NAME", str, f"python:{spelled(message)}")
        return name

    @property
    def description(self) -> str:
        """What a compiled plugin's `describe` writes."""
        spaces = self._constant("SPACES", list | tuple, ())
        if not set(spaces) <= set(SpaceKind):
            raise DefinitionError(f"`{self.title}.SPACES` may hold only {', '.join(SpaceKind)}")
        facts = {
            "params": self._params.schema,
            "message": self._message_name(),
            "state_version": self.state_version,
            "attributes": [{"name": name, "kind": kind} for name, kind in self.attributes],
            "fields": self._constant("FIELDS", list | tuple, ()) if self.kind == "environment" else [],
            "spaces": spaces,
            "needs_heading": self._constant("NEEDS_HEADING", bool, False),
            "notices_proximity": bool(self.hook("on_enter") or self.hook("on_leave")),
        }
        return json.dumps(facts)

    def hook(self, name: str) -> Callable[..., Any] | None:
        """A field may have a hook's name, such as `position`, and is then no hook."""
        is_hook = name in self.hooks and name not in self.cls.__dataclass_fields__
        return getattr(self.cls, name, None) if is_hook else None

    def configure(self, checked_json: str) -> object:
        return self._params.build(json.loads(checked_json))

    def encode_message(self, message: object) -> bytes:
        return self._message.encode(message)

    def decode_message(self, data: bytes) -> object:
        return self._message.decode(data, may_be_padded=True)

    def _own(self, state: object, hook: str) -> Any:
        if type(state) is not self.cls:
            raise TypeError(f"`{hook}` returned {_shown(state)}, and must return a `{self.title}`")
        return state

    def _check_version(self, version: int) -> None:
        if version != self.state_version:
            raise Refusal("it has no `migrate`")


class OfObjects(Definition):
    """One whose state is one object."""

    def __init__(self, cls: Any, name: str) -> None:
        super().__init__(cls, name)
        self._state = Encoding(cls, self.title)
        self._new = self.hook("new")
        self._has_saved = False
        if self._new is None:
            for parameter in inspect.signature(cls).parameters.values():
                if parameter.default is parameter.empty:
                    raise DefinitionError(
                        f"`{self.title}.{parameter.name}` needs a default, or its class a `new`"
                    )

    def make(self, context: object) -> object:
        state = self._own(self._new(context), "new") if self._new else self.cls()
        if not self._has_saved:
            # Otherwise a field that cannot be saved would show only in the digest, at the end of the run.
            self.save(state)
        return state

    def save(self, state: object) -> bytes:
        data = self._state.encode(state)
        self._has_saved = True
        return data

    def load(self, data: bytes) -> object:
        return self._state.decode(data)

    def restore(self, params: object, version: int, data: bytes) -> object:
        migrate = self.hook("migrate")
        try:
            if migrate and version != self.state_version:
                return self._own(migrate(params, SavedState(version, data)), "migrate")
            self._check_version(version)
            return self.load(data)
        except EncodingError as error:
            raise Refusal(str(error)) from None


class Algorithm(OfObjects):
    kind = "algorithm"
    hooks = (
        *("check", "precompute", "new", "prepare", "step", "overlay", "migrate"),
        *("on_message", "on_unacknowledged", "on_timer", "on_enter", "on_leave", "on_objective"),
    )


class Objective(OfObjects):
    kind = "objective"
    hooks = ("new", "step", "judge", "position", "overlay", "migrate")
    declares_attributes_in = "METRICS"

    def __init__(self, cls: Any, name: str) -> None:
        super().__init__(cls, name)
        if self.hook("judge") is None:
            raise DefinitionError(f"`{self.title}` needs a `judge`, which says whether it is met")


class Environment(OfObjects):
    kind = "environment"
    hooks = ("cell_side", "new", "step", "migrate")


def decorator(kind: type[Definition], name: str) -> Callable[[C], C]:
    if not isinstance(name, str) or not name:
        raise DefinitionError('the decorator needs the name for scenarios, as in @dunlin.algorithm("gather")')

    def mark(cls: C) -> C:
        # Its annotations may name what comes later in its file, so they are read on first use.
        cls.__dunlin__ = functools.cache(lambda marked: kind(marked, name))  # type: ignore[attr-defined]
        return cls

    return mark


def algorithm(name: str) -> Callable[[C], C]:
    """Makes a dataclass the algorithm of this name. Its fields are one agent's state."""
    return decorator(Algorithm, name)


def objective(name: str) -> Callable[[C], C]:
    """Makes a dataclass the objective of this name."""
    return decorator(Objective, name)


def environment(name: str) -> Callable[[C], C]:
    """Makes a dataclass the environment of this name."""
    return decorator(Environment, name)


def is_component(value: object) -> bool:
    return isinstance(value, type) and "__dunlin__" in vars(value)


def definition_of(cls: type) -> Definition:
    if not is_component(cls):
        raise DefinitionError(f"`{cls.__name__}` is no component; decorate it, as with @dunlin.algorithm")
    definition: Definition = vars(cls)["__dunlin__"](cls)
    return definition


def save_any(state: object) -> bytes:
    """The bytes of a state that a newborn is given."""
    definition = definition_of(type(state))
    if not isinstance(definition, Algorithm):
        raise TypeError(f"a newborn cannot be given a `{definition.title}` as its state")
    return definition.save(state)
