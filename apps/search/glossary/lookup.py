"""The three glossaries as one: a school's own entries override the mined and the shipped ones."""

from collections.abc import Collection, Sequence

from apps.search.glossary.phrases import shipped_by_key
from apps.search.models import GlossaryEntry, MinedTerm, Segment

# A short name that more documents than this each use for something else tells nothing.
_MOST_MINED = 3


def entries_for(keys: Collection[str], segments: Sequence[Segment]) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    rows = MinedTerm.objects.filter(key__in=keys, segment__in=segments)
    for key, official in rows.values_list("key", "official").distinct().order_by("key", "official"):
        found.setdefault(key, []).append(official)
    entries = {key: words for key, words in found.items() if len(words) <= _MOST_MINED}
    for key in shipped_by_key().keys() & keys:
        entries[key] = list(dict.fromkeys([*shipped_by_key()[key], *entries.get(key, ())]))
    return entries | dict(GlossaryEntry.objects.filter(key__in=keys).values_list("key", "official"))
