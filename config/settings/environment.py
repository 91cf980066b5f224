"""Read the environment. A wrong value stops the start, with the variable's name."""

import os
from collections.abc import Callable
from typing import TypeVar

from django.core.exceptions import ImproperlyConfigured

Value = TypeVar("Value")


def required(name: str) -> str:
    if value := os.environ.get(name):
        return value
    raise ImproperlyConfigured(f"{name} is not set. See docs/configuration.md.")


def listed(name: str, parse: Callable[[str], Value]) -> list[Value]:
    try:
        return [parse(item.strip()) for item in os.environ.get(name, "").split(",") if item.strip()]
    except ValueError as error:
        raise ImproperlyConfigured(f"{name} is wrong: {error}") from None


def number(name: str, default: int, most: int) -> int:
    text = os.environ.get(name) or str(default)
    if not text.isdecimal() or not 0 < int(text) <= most:
        raise ImproperlyConfigured(f"{name} must be a number from 1 to {most}, not {text!r}.")
    return int(text)


def port(name: str, default: int) -> int:
    return number(name, default, most=65535)


def choice(name: str, *values: str) -> str:
    """One of `values`, the first of which is the default."""
    if (value := os.environ.get(name) or values[0]) in values:
        return value
    raise ImproperlyConfigured(f"{name} must be one of {', '.join(values)}, not {value!r}.")
