"""A component's `Params`: their JSON Schema, against which Rust checks a scenario, and their object."""

import dataclasses
import json
import typing
from collections.abc import Callable
from enum import Enum
from typing import Annotated, Any, Literal, NamedTuple, TypeVar

from dunlin._hints import fields_of, parts, spelled
from dunlin._native import Vec3, parse_duration
from dunlin.errors import DefinitionError

T = TypeVar("T")

Duration = Annotated[float, "duration"]
"""A parameter in seconds, which a scenario may also write as `30ms` or `2h`."""


def param(default: T, doc: str = "", *, minimum: float | None = None, maximum: float | None = None) -> T:
    """A field of `Params`, with what `dunlin list` says of it and the range that a scenario must keep to."""
    keywords = {"description": doc or None, "minimum": minimum, "maximum": maximum}
    given = {key: value for key, value in keywords.items() if value is not None}
    return dataclasses.field(default_factory=lambda: default, metadata={"dunlin": given})


class Form(NamedTuple):
    """`build` takes a value that fits the schema."""

    schema: dict[str, Any]
    build: Callable[[Any], Any]


NO_PARAMS = Form({"type": "null"}, lambda value: None)

_POINT = {"type": "array", "items": {"type": "number"}, "minItems": 2, "maxItems": 3}
_SIMPLE: dict[Any, Form] = {
    bool: Form({"type": "boolean"}, bool),
    int: Form({"type": "integer"}, int),
    float: Form({"type": "number"}, float),
    str: Form({"type": "string"}, str),
    Vec3: Form(_POINT, lambda numbers: Vec3(*numbers)),
    Any: Form({}, lambda value: value),
}


def form_of(hint: Any, place: str) -> Form:
    kind, inner = parts(hint)

    def of(index: int) -> Form:
        return form_of(inner[index] if inner else Any, place)

    if hint == Duration:
        schema: dict[str, Any] = {"type": ["string", "number"], "format": "dunlin-duration"}
        return Form(schema, lambda written: parse_duration(str(written)))
    if kind is Annotated:
        return of(0)
    if kind in _SIMPLE:
        return _SIMPLE[kind]
    if kind is Literal and all(isinstance(choice, str) for choice in inner):
        return Form({"type": "string", "enum": list(inner)}, str)
    if kind is typing.Union and len(inner) == 2 and type(None) in inner:
        some = of(1 - inner.index(type(None)))
        schema = {"anyOf": [some.schema, {"type": "null"}]}
        return Form(schema, lambda value: None if value is None else some.build(value))
    if kind is tuple and inner and inner[-1] is not ...:
        return _fixed_tuple([of(index) for index in range(len(inner))])
    if kind in (list, tuple):
        item = of(0)
        return Form({"type": "array", "items": item.schema}, lambda values: kind(map(item.build, values)))
    if kind is dict and inner[:1] in ((), (str,)):
        entry = of(1)
        schema = {"type": "object", "additionalProperties": entry.schema}
        return Form(schema, lambda values: {key: entry.build(value) for key, value in values.items()})
    if isinstance(kind, type) and issubclass(kind, Enum):
        members = {_as_json(member): member for member in kind}
        return Form({"type": "string", "enum": list(members)}, members.__getitem__)
    if isinstance(kind, type) and dataclasses.is_dataclass(kind):
        return _record(kind, place)
    raise DefinitionError(f"a scenario cannot set `{place}`, since it is declared with {spelled(hint)}")


def _fixed_tuple(items: list[Form]) -> Form:
    count = len(items)
    schema = {"type": "array", "prefixItems": [item.schema for item in items]}
    return Form(
        schema | {"minItems": count, "maxItems": count},
        lambda values: tuple(item.build(value) for item, value in zip(items, values, strict=True)),
    )


def _record(cls: Any, place: str) -> Form:
    hints = fields_of(cls)
    fields = [field for field in dataclasses.fields(cls) if field.init]
    forms = {field.name: form_of(hints[field.name], f"{place}.{field.name}") for field in fields}
    properties = {}
    required = []
    for field in fields:
        schema = _with_keywords(forms[field.name].schema, field.metadata.get("dunlin", {}))
        default = field.default if field.default_factory is dataclasses.MISSING else field.default_factory()
        if default is dataclasses.MISSING:
            required.append(field.name)
        elif _can_be_written(default):
            schema["default"] = _as_json(default)
        properties[field.name] = schema
    return Form(
        {"type": "object", "properties": properties, "required": required},
        lambda values: cls(**{name: forms[name].build(value) for name, value in values.items()}),
    )


def _with_keywords(schema: dict[str, Any], keywords: dict[str, Any]) -> dict[str, Any]:
    """The range of an optional number belongs to the number."""
    if "anyOf" not in schema:
        return schema | keywords
    some, none = schema["anyOf"]
    return keywords | {"anyOf": [some | keywords, none]}


def _can_be_written(default: Any) -> bool:
    """A scenario has no infinity, so a default with one is left to the dataclass."""
    try:
        json.dumps(_as_json(default), allow_nan=False)
    except (ValueError, TypeError):
        return False
    return True


def coordinates(vector: Vec3) -> list[float]:
    """As a scenario writes them, where a flat space takes no `z`."""
    return list(vector) if vector.z else [vector.x, vector.y]


def _as_json(value: Any) -> Any:
    if isinstance(value, Enum):
        return value.value if isinstance(value.value, str) else value.name.lower()
    if isinstance(value, Vec3):
        return coordinates(value)
    if isinstance(value, list | tuple):
        return [_as_json(item) for item in value]
    if isinstance(value, dict):
        return {key: _as_json(entry) for key, entry in value.items()}
    if dataclasses.is_dataclass(value):
        fields = [field.name for field in dataclasses.fields(value) if field.init]
        return {name: _as_json(getattr(value, name)) for name in fields}
    return value
