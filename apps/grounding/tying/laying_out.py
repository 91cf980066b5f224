"""Lay a passage's facts out as slots, with what later notices have replaced."""

import datetime
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from apps.evidence.facts import Fact, Form, Genre
from apps.evidence.sayings import CANCELLED
from apps.grounding.passages import Evidence, Passage, Replacement
from apps.grounding.tying.slots import Slot
from apps.grounding.tying.stretches import stretches
from apps.language.terms import squeezed
from apps.language.values.days import Days
from apps.language.values.kinds import Kind
from apps.language.values.quantities import values


def slots_of(
    passage: Passage, facts: Sequence[Fact[Any]], replacements: Sequence[Replacement]
) -> list[Slot]:
    lines: dict[tuple[str, ...], str] = defaultdict(str)
    repeats: dict[object, set[datetime.date]] = defaultdict(set)
    for fact in facts:
        if fact.form is not Form.CELL:
            lines[fact.keys[:1]] += f"{squeezed(fact.name)}\n{squeezed(fact.value)}\n"
        elif _is_in_a_calendar(fact):
            repeats[_event(fact)].add(fact.days[0].first)
    found: list[Slot] = []
    for fact in facts:
        around = "" if fact.form is Form.CELL else lines[fact.keys[:1]]
        run = _run(fact.days[0], repeats[_event(fact)]) if _is_in_a_calendar(fact) else ()
        own = _stretched(Slot(fact, passage, fact.value, around, run))
        if fact.was:
            found.append(_as_it_was(own[0]))
        for replacement in replacements:
            if kinds := _replaced_kinds(fact, replacement, facts):
                successors = _stretched(_successor(own[0], replacement))
                own = [replace(one, gone=one.gone | kinds, successor=successors[0]) for one in own]
                if fact.column == replacement.amendment.old.column or fact.is_key:
                    found += successors
        found += own
    return found


def _stretched(whole: Slot) -> list[Slot]:
    return [replace(whole, text=span.of(whole.text)) for span in stretches(whole.text)]


def _as_it_was(slot: Slot) -> Slot:
    """The 당초 of a change. A sentence names its subject beside the new value."""
    fact = slot.fact
    name = _without_figures(fact.value) if slot.is_prose else fact.name
    former = replace(fact, name=name, value=fact.was, days=replace(slot, text=fact.was).own_days)
    return replace(slot, fact=former, text=fact.was, gone=frozenset([CANCELLED]), successor=slot)


def _replaced_kinds(
    fact: Fact[Any], replacement: Replacement, facts: Sequence[Fact[Any]]
) -> frozenset[str]:
    old, kinds = replacement.amendment.old, replacement.amendment.kinds

    def is_in_its_row(one: Fact[Any]) -> bool:
        return (
            one.layer == old.layer
            and one.span.start < old.span.end
            and old.span.start < one.span.end
        )

    if not is_in_its_row(fact):
        return frozenset()
    if old.column in (None, fact.column):
        return kinds
    # A row's day is the day of each of its cells.
    days = [one.days for one in facts if one.column == old.column and is_in_its_row(one)]
    has_its_own = any(value.kind is Kind.DATE for value in values(fact.value)) and not fact.is_key
    return kinds & {Kind.DATE} if fact.days in days and not has_its_own else frozenset()


def _successor(slot: Slot, replacement: Replacement) -> Slot:
    """The notice's value under the old fact's labels, which the notice words its own way."""
    old, new = slot.fact, replacement.amendment.new
    moves = Kind.DATE in replacement.amendment.kinds
    is_an_event = moves and not slot.own_days
    subject = _without_figures(old.value) if slot.is_prose or is_an_event else ""
    fact = replace(
        old,
        name=" ".join(filter(None, ("" if is_an_event else old.name, subject, new.name))),
        value=new.value,
        days=new.days if moves else old.days,
        weekdays=frozenset() if moves else old.weekdays,
        is_change=True,
    )
    shown = Evidence.of(replacement.notice, new.layer, *new.span)
    return Slot(fact, replacement.notice, new.value, slot.around, shown=shown)


def _without_figures(text: str) -> str:
    for value in reversed(values(text)):
        text = f"{text[: value.start]} {text[value.end :]}"
    return re.sub(r"\(.\)", "", text).strip()


def _is_in_a_calendar(fact: Fact[Any]) -> bool:
    return fact.genre is Genre.CALENDAR and [len(days) for days in fact.days] == [1]


def _event(fact: Fact[Any]) -> object:
    return fact.block, fact.value, frozenset(fact.qualifiers.items())


def _run(days: Days, repeats: set[datetime.date]) -> tuple[Days, ...]:
    """An exam that fills three cells of a week runs for three days."""
    first = last = days.first
    step = datetime.timedelta(1)
    while first - step in repeats:
        first -= step
    while last + step in repeats:
        last += step
    return (Days(first, last, days.is_any_year),) if first < last else ()
