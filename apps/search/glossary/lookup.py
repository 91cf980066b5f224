"""The three glossaries as one: a school's own entries override the mined and the shipped ones."""

from collections.abc import Collection

from django.db.models.expressions import RawSQL

from apps.search.glossary.phrases import shipped_by_key
from apps.search.models import GlossaryEntry, MinedTerm
from apps.search.searched import Searched

# A short name that more documents than this each use for something else tells nothing.
_MOST_MINED = 3


def entries_for(
    keys: Collection[str], searched: Searched | None = None, *, for_rules: bool = False
) -> dict[str, list[str]]:
    """Without `searched`, no mined entry applies."""
    found: dict[str, list[str]] = {}
    segments = RawSQL("SELECT unnest(%s::bigint[])", [searched.segments if searched else "{}"])
    rows = MinedTerm.objects.filter(key__in=keys, segment__in=segments)
    for key, official in rows.values_list("key", "official").distinct().order_by("key", "official"):
        found.setdefault(key, []).append(official)
    entries = {key: words for key, words in found.items() if len(words) <= _MOST_MINED}
    shipped = shipped_by_key(for_rules=for_rules)
    for key in shipped.keys() & keys:
        entries[key] = list(dict.fromkeys([*shipped[key], *entries.get(key, ())]))
    return entries | dict(GlossaryEntry.objects.filter(key__in=keys).values_list("key", "official"))
