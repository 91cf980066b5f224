"""Questions as JSON Lines, or as one JSON list."""

import json
import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from django.utils.translation import gettext as _

from apps.evaluation.importing.fields import Field, field_named, labelled
from apps.evaluation.labels import Labelled
from apps.files.decoding import decode_exactly
from apps.files.unreadable import Unreadable
from apps.tenants.refusals import Refusal

_OPENING = re.compile(r"\s*(?:\{|\[\s*[{\]])")
# A comment, or the fence that comes along when JSON is copied from a page.
_REMARK = re.compile(r"(?m)^(?:```|//|#).*")
_BETWEEN = re.compile(r"[\s,]*")


def as_json_text(content: bytes) -> str | None:
    """None if it is something else."""
    try:
        text = _REMARK.sub("", re.sub(r"\r\n?", "\n", decode_exactly(content)))
    except Unreadable:
        return None
    return text if _OPENING.match(text) else None


def rows(text: str) -> Iterator[tuple[str, Callable[[], Labelled]]]:
    """Object after object, however they are laid out in lines."""
    text = text.rstrip("\x1a \t\n")
    if text.lstrip().startswith("["):
        text = text.replace("[", " ", 1).removesuffix("]")
    # Numbers stay as written, so that the key fact 4.0 does not become 4.
    decoder, at, line = json.JSONDecoder(parse_float=str, strict=False), 0, 1
    while (gap := _BETWEEN.match(text, at)) and gap.end() < len(text):
        line += gap[0].count("\n")
        where = _("%(number)s행") % {"number": line}
        try:
            record, at = decoder.raw_decode(text, gap.end())
        except (ValueError, RecursionError):
            raise Refusal("invalid", f"{where}: {_('올바른 JSON이 아닙니다.')}") from None
        yield where, partial(_read, record)
        line += text.count("\n", gap.end(), at)


def _read(record: Any) -> Labelled:
    given: dict[Field, Any] = {}
    for key, value in record.items() if isinstance(record, dict) else ():
        # In Ragas's files `answer` is what some system said, and `ground_truth` what is right.
        if (field := field_named(key)) and not (field in given and key == "answer"):
            given[field] = value
    if Field.QUESTION not in given:
        raise Refusal("invalid", _("question 항목이 없습니다."))
    return labelled(given)
