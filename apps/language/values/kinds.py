"""A typed fact with a value that can be compared, however it is spelled."""

import re
from collections.abc import Hashable
from dataclasses import dataclass
from enum import StrEnum
from fractions import Fraction
from typing import NamedTuple


class Kind(StrEnum):
    """Two values of one kind can stand in the same place, so one can be mistaken for the other."""

    PERIOD = "period"
    CYCLE = "cycle"
    DATE = "date"
    TIME = "time"
    MONEY = "money"
    RATIO = "ratio"
    COUNT = "count"
    NUMBER = "number"
    PHONE = "phone"
    LINK = "link"
    ADDRESS = "address"
    OFFICER = "officer"
    OFFICE = "office"


class Bound(StrEnum):
    AT_LEAST = "at_least"
    ABOVE = "above"
    AT_MOST = "at_most"
    BELOW = "below"
    FLOOR = "floor"
    """At least or above: everyday words do not say which."""
    CEILING = "ceiling"

    @property
    def is_upper(self) -> bool:
        return self in (Bound.AT_MOST, Bound.BELOW, Bound.CEILING)

    def conflicts_with(self, other: "Bound") -> bool:
        exact = not {self, other} & {Bound.FLOOR, Bound.CEILING}
        return self.is_upper != other.is_upper or (exact and self is not other)


class Side(StrEnum):
    BEFORE = "before"
    AFTER = "after"


class Day(NamedTuple):
    year: int | None = None
    month: int | None = None
    day: int | None = None


@dataclass(frozen=True)
class Value:
    kind: Kind
    amount: Hashable
    """A Fraction in `unit`, a Day, or a name in its one spelling."""
    text: str
    start: int
    end: int
    unit: str = ""
    bound: Bound | None = None
    side: Side | None = None
    phrase: str = ""
    """`text` with the words of its direction."""
    is_loose: bool = False
    """It may be a mere article or a way of speaking, as in 한 학기에, so evidence need not have it."""

    def equals(self, other: "Value") -> bool:
        if isinstance(self.amount, Day) and isinstance(other.amount, Day):
            both = [
                pair for pair in zip(self.amount, other.amount, strict=True) if None not in pair
            ]
            finest = max(at for at, part in enumerate(self.amount) if part is not None)
            return other.amount[finest] is not None and all(a == b for a, b in both)
        if Kind.NUMBER in (self.kind, other.kind):
            return self._figure is not None and self._figure == other._figure
        if {self.unit, other.unit} == {"day", "month"} and self.kind is other.kind:
            days, months = (self, other) if self.unit == "day" else (other, self)
            return Fraction(str(days.amount)) / 365 == Fraction(str(months.amount)) / 12
        return (self.kind, self.unit, self.amount) == (other.kind, other.unit, other.amount)

    def rivals(self, other: "Value") -> bool:
        """Whether `other` could stand in its place, with another meaning."""
        alike = self.kind is other.kind and (self.kind is not Kind.COUNT or self.unit == other.unit)
        return alike and not self.equals(other) and not other.equals(self)

    @property
    def _figure(self) -> Fraction | None:
        """The number as written, for a table whose unit stands in its header."""
        if self.kind in (Kind.NUMBER, Kind.COUNT, Kind.MONEY) and isinstance(self.amount, Fraction):
            return self.amount
        written = re.match(r"\d+(?:\.\d+)?(?=\D*$)", self.text)
        return Fraction(written[0]) if written else None
