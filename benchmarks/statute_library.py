"""The statutes as one school's library, for benchmarks that call the product's code directly."""

import contextlib
import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from benchmarks.instance import DATA, running_instance
from benchmarks.school import Json, School

if TYPE_CHECKING:
    from apps.tenants.actors import Actor

STATUTES = DATA / "statutes"


def statutes() -> list[Path]:
    return sorted(STATUTES.iterdir())


def cases(name: str | Path) -> list[Json]:
    """A JSON Lines file of the data folder, or any other by its absolute path."""
    return [json.loads(line) for line in (DATA / name).read_text("utf-8").split("\n") if line]


@contextlib.contextmanager
def statute_library(names: Sequence[str] = ()) -> Iterator["Actor"]:
    """Start an instance, load these statutes or all of them, and enter the school's scope."""
    with running_instance() as instance:
        school = School(instance)
        school.load([STATUTES / name for name in names] or statutes())
        with school.inside() as actor:
            yield actor
