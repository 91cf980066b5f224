"""Edit a school's own glossary, and list the entries that it gets without asking."""

import uuid
from collections.abc import Sequence
from dataclasses import dataclass

from django.db import transaction
from django.utils.translation import gettext as _

from apps.documents.access import versions_in_force
from apps.language.terms import squeezed
from apps.language.text import one_line
from apps.search.glossary.phrases import shipped
from apps.search.models import LONGEST_WORD, GlossaryEntry, MinedTerm
from apps.tenants import audit
from apps.tenants.actors import Actor
from apps.tenants.locks import take_turn
from apps.tenants.refusals import Refusal, one
from apps.tenants.roles import Scope

MOST_OFFICIAL = 8
MOST_ENTRIES = 5000


@dataclass(frozen=True)
class BuiltIn:
    everyday: str
    official: list[str]
    document_title: str | None = None
    """The document that it was mined from, if it was not shipped."""


@transaction.atomic
def save_entry(
    actor: Actor, everyday: str, official: Sequence[str], term_id: uuid.UUID | None = None
) -> GlossaryEntry:
    actor.require(Scope.WRITE_DOCUMENTS)
    take_turn("glossary")
    entry = one(GlossaryEntry.objects.all(), id=term_id) if term_id else GlossaryEntry()
    entry.everyday, entry.key = _checked(everyday), squeezed(everyday)
    entry.official = list(dict.fromkeys(map(_checked, official)))
    others = GlossaryEntry.objects.exclude(id=entry.id)
    if len(entry.official) > MOST_OFFICIAL:
        message = _("규정의 말은 %(limit)s개까지 적을 수 있습니다.")
        raise Refusal("invalid", message % {"limit": MOST_OFFICIAL})
    if others.filter(key=entry.key).exists():
        raise Refusal("duplicate", _("이미 용어집에 있는 말입니다. 그 항목을 고쳐 주세요."), 409)
    if others.count() >= MOST_ENTRIES:
        message = _("용어는 %(limit)s개까지 둘 수 있습니다.")
        raise Refusal("glossary_full", message % {"limit": MOST_ENTRIES}, 409)
    entry.save()
    audit.record(actor, "glossary.saved", entry.id)
    return entry


@transaction.atomic
def delete_entry(actor: Actor, term_id: uuid.UUID) -> None:
    actor.require(Scope.WRITE_DOCUMENTS)
    take_turn("glossary")
    one(GlossaryEntry.objects.all(), id=term_id).delete()
    audit.record(actor, "glossary.deleted", term_id)


def built_in(actor: Actor, containing: str = "") -> list[BuiltIn]:
    """Entries mined from the documents that the actor may read, then the shipped ones."""
    actor.require(Scope.WRITE_DOCUMENTS)
    wanted = squeezed(containing)
    rows = (
        MinedTerm.objects.filter(segment__version__in=versions_in_force(actor))
        .order_by("key", "id")
        .values_list("key", "official", "segment__version__document__title")
    )
    entries = [BuiltIn(key, [official], title) for key, official, title in rows]
    entries += [BuiltIn(*entry) for entry in sorted(shipped().items())]
    return [
        entry
        for entry in entries
        if any(wanted in squeezed(word) for word in (entry.everyday, *entry.official))
    ]


def _checked(word: str) -> str:
    word = one_line(word)
    if not squeezed(word) or len(word) > LONGEST_WORD:
        message = _("낱말은 글자나 숫자를 넣어 %(limit)s자 안으로 적어 주세요.")
        raise Refusal("invalid", message % {"limit": LONGEST_WORD})
    return word
