"""What changed between two versions, article by article."""

import difflib
import re
from dataclasses import dataclass

from django.db import models
from django.utils.translation import gettext_lazy as _

from apps.documents.blocks import MARGINS
from apps.documents.models import Version
from apps.language import rules

# Comparing words is quadratic. A longer section is compared line by line.
_MOST_WORDS = 2000


class Kind(models.TextChoices):
    ADDED = "added", _("신설")
    REMOVED = "removed", _("없어짐")
    CHANGED = "changed", _("바뀜")


@dataclass(frozen=True)
class Change:
    kind: Kind
    heading: str
    before: str
    after: str

    @property
    def parts(self) -> list[tuple[str, str, str]]:
        """Runs of text kept, taken out and put in."""
        is_short = max(len(self.before.split()), len(self.after.split())) <= _MOST_WORDS
        old, new = (
            re.findall(r"\S+|\s+" if is_short else r".+|\n", text)
            for text in (self.before, self.after)
        )
        return [
            ("".join(old[a:b]), "", "")
            if tag == "equal"
            else ("", "".join(old[a:b]), "".join(new[c:d]))
            for tag, a, b, c, d in difflib.SequenceMatcher(None, old, new).get_opcodes()
        ]


def changes(earlier: Version | None, later: Version) -> list[Change]:
    old, new = _sections(earlier) if earlier else {}, _sections(later)
    found = [
        Change(Kind.CHANGED if key in old else Kind.ADDED, heading, old.get(key, ("", ""))[1], text)
        for key, (heading, text) in new.items()
        if old.get(key) != (heading, text)
    ]
    return found + [
        Change(Kind.REMOVED, heading, text, "")
        for key, (heading, text) in old.items()
        if key not in new
    ]


def _sections(version: Version) -> dict[tuple[str, ...], tuple[str, str]]:
    """An article is the same one under a new title or in another chapter."""
    chunks = list(
        version.chunks.exclude(category__in=MARGINS)
        .order_by("position")
        .values_list("heading_path", "text")
    )
    is_book = len({path[0] for path, _text in chunks}) > 1
    headings: dict[tuple[str, ...], str] = {}
    lines: dict[tuple[str, ...], dict[str, None]] = {}
    for (first, *path), text in chunks:
        if path and (article := rules.ARTICLE.match(path[-1])):
            path = [*(title for title in path[:-1] if title.startswith(("부칙", "별"))), path[-1]]
            key = (first * is_book, *path[:-1], rules.article_label(article))
        else:
            key = (first * is_book, *path)
        headings[key] = " ".join([first * is_book, *path]).strip()
        # A long list repeats its lead-in in each chunk.
        lines.setdefault(key, {}).update(dict.fromkeys(text.split("\n")))
    return {key: (headings[key], "\n".join(lines[key])) for key in lines}
