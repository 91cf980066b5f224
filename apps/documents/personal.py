"""Notice personal data in a document, so that staff are warned before students can read it."""

import re
from collections import Counter
from collections.abc import Sequence

from apps.documents.blocks import Piece
from apps.documents.entities import Entity

_RESIDENT_NUMBER = re.compile(
    r"(?<![\d.-])\d\d(?:0[1-9]|1[0-2])(?:0[1-9]|[12]\d|3[01])\s?[-–]?\s?[1-8]\d{6}(?!\d)"
)
_NAME_COLUMN = re.compile(
    r"(?:^|학생|수험생)(?:성명|이름)|학생명|^(?:student)?name$", re.IGNORECASE
)
_PERSONAL_COLUMN = re.compile(
    r"학번|수험번호|생년월일|보호자|주소|휴대|학년|^반$|^번호$|student", re.IGNORECASE
)
_GRADE_COLUMN = re.compile(
    r"점수|성적|석차|등급|평점|총점|평균|국어|수학|영어|중간|기말|score|grade", re.IGNORECASE
)
_NAMED_NUMBER = re.compile(
    r"(?<!\d)\d{8,10}\s+[가-힣]{2,4}(?:\s|$)|(?:^|\s)[가-힣]{2,4}\s+\d{8,10}(?!\d)"
)
# Fewer people than this are an example on a form.
_FEWEST_PEOPLE = 3


def _texts(piece: Piece) -> list[str]:
    """All that a reader of the chunk gets to see."""
    added = [piece.contextualize_text, piece.translation_text, piece.human_feedback]
    entity = Entity.of(piece.entity).search_text
    return [piece.text, piece.caption, *piece.heading_path, entity, *added]


def personal_data(pieces: Sequence[Piece]) -> list[str]:
    people: Counter[str] = Counter()
    for piece in pieces:
        if any(map(_RESIDENT_NUMBER.search, _texts(piece))):
            people["resident_numbers"] = _FEWEST_PEOPLE
        if not piece.table:
            people["roster"] += len(_NAMED_NUMBER.findall(piece.text))
            continue
        names = [name.replace(" ", "") for name in piece.table[0]]
        who = [at for at, name in enumerate(names) if _NAME_COLUMN.search(name) or name == "학번"]
        rows = sum(any(row[at] for at in who) for row in piece.table[1:])
        if any(map(_GRADE_COLUMN.search, names)):
            people["grade_sheet"] += rows
        elif any(map(_PERSONAL_COLUMN.search, names)):
            people["roster"] += rows
    return sorted(kind for kind, count in people.items() if count >= _FEWEST_PEOPLE)
