"""Frozen dataclasses to JSON and back, for a job's steps and a report's columns."""

import dataclasses
import functools
import json
import types
from enum import Enum
from typing import Any, TypeVar, get_args, get_origin, get_type_hints

Value = TypeVar("Value")
_hints = functools.cache(get_type_hints)


def dump(value: Any) -> Any:
    return json.loads(json.dumps(value, default=dataclasses.asdict))


def load(shape: type[Value], data: Any) -> Value:
    loaded: Value = _load(shape, data)
    return loaded


def _load(shape: Any, data: Any) -> Any:
    if data is None:
        return None
    origin = get_origin(shape)
    if origin is types.UnionType:
        return _load(get_args(shape)[0], data)
    if origin in (tuple, list):
        return origin(_load(get_args(shape)[0], item) for item in data)
    if isinstance(shape, type) and dataclasses.is_dataclass(shape):
        hints = _hints(shape)
        return shape(**{name: _load(hints[name], value) for name, value in data.items()})
    return shape(data) if isinstance(shape, type) and issubclass(shape, Enum) else data
