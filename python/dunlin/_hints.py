"""Reads the annotations of users' dataclasses."""

import dataclasses
import typing
from types import UnionType
from typing import Any

from dunlin.errors import DefinitionError


def fields_of(cls: type) -> dict[str, Any]:
    """The annotation of each field of a dataclass or a named tuple, in their order."""
    try:
        hints = typing.get_type_hints(cls, include_extras=True)
    except NameError as error:
        raise DefinitionError(f"an annotation of `{cls.__qualname__}` cannot be read: {error}") from None
    if dataclasses.is_dataclass(cls):
        return {field.name: hints[field.name] for field in dataclasses.fields(cls)}
    return {name: hints.get(name, Any) for name in vars(cls)["_fields"]}


def parts(hint: Any) -> tuple[Any, tuple[Any, ...]]:
    """Its class or form, and what stands in its brackets, past any `NewType` or `type` statement."""
    if isinstance(hint, typing.NewType):
        return parts(hint.__supertype__)
    if type(hint).__name__ == "TypeAliasType":
        return parts(hint.__value__)
    origin = typing.get_origin(hint)
    if type(origin).__name__ == "TypeAliasType":
        return parts(origin.__value__[typing.get_args(hint)])
    if origin is UnionType:
        origin = typing.Union
    return origin or (type(None) if hint is None else hint), typing.get_args(hint)


def spelled(hint: Any) -> str:
    """As a user would write it."""
    if isinstance(hint, type):
        return hint.__qualname__
    return repr(hint).replace("typing.", "")
