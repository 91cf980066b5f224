"""Turn a roster's sheets into people to invite, with what is wrong in each row."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date

from django.core.exceptions import ValidationError
from django.core.validators import validate_email
from django.utils.translation import gettext as _

from apps.language.text import one_line
from apps.tenants.invitations import Invitee
from apps.tenants.refusals import Refusal
from apps.tenants.roles import Role
from apps.tenants.roster import ages, columns
from apps.tenants.roster.columns import Column
from apps.tenants.sheets import Sheet

MOST_ROWS = 2000
_LONGEST_NAME, _LONGEST_ADDRESS = 100, 254
# Room for a title block, and for columns that we do not read.
_HEADER_WITHIN_ROWS, _MOST_COLUMNS = 50, 100


@dataclass(frozen=True)
class Row:
    sheet: str
    number: int
    invitee: Invitee
    error: str = ""
    skipped: str = ""
    """Why a sound row needs no invitation."""


def roster_rows(sheets: Sequence[Sheet], role: str, today: date) -> list[Row]:
    """Every sheet that has addresses counts, as many offices keep one for each class."""
    rows: list[Row] = []
    first_seen: dict[str, Row] = {}
    for sheet in sheets:
        for row in _sheet_rows(sheet, role, today):
            if (
                not row.error
                and (first := first_seen.setdefault(row.invitee.email, row)) is not row
            ):
                words = {"place": f"{first.sheet} {first.number}".strip()}
                row = replace(row, error=_("%(place)s행과 이메일이 같습니다.") % words)
            rows.append(row)
            if len(rows) > MOST_ROWS:
                raise Refusal(
                    "too_large", _("한 번에 2,000명까지 올릴 수 있습니다. 파일을 나눠 주세요.")
                )
    if not rows:
        raise Refusal(
            "no_addresses",
            _("명단을 찾지 못했습니다. 제목이 ‘이메일’인 열 아래에 주소를 적어 주세요."),
        )
    return rows


def _sheet_rows(sheet: Sheet, role: str, today: date) -> Iterator[Row]:
    lines = (
        (number, cells)
        for number, row in enumerate(sheet.rows, 1)
        if any(cells := [_cleaned(cell) for cell in row[:_MOST_COLUMNS]])
    )
    places: dict[Column, int] = {}
    for seen, (number, cells) in enumerate(lines):
        # A header can come again, on each printed page or for the next class.
        if titled := columns.titled_columns(cells):
            places = titled
            continue
        addresses = [at for at, cell in enumerate(cells) if _is_address(_address(cell))]
        if not places:
            # With no header, only a bare list is safe to read: other columns could mean anything.
            if seen == 0 and addresses and sum(map(bool, cells)) == 1 and not _has_header(sheet):
                places = {Column.EMAIL: addresses[0]}
            elif seen < _HEADER_WITHIN_ROWS:
                continue
            else:
                return
        values = {column: cells[at] if at < len(cells) else "" for column, at in places.items()}
        if addresses or (any(values.values()) and not columns.is_footer(cells)):
            invitee, error = _person(values, role, today)
            yield Row(sheet.name, number, invitee, error)


def _has_header(sheet: Sheet) -> bool:
    return any(
        columns.titled_columns(row[:_MOST_COLUMNS]) for row in sheet.rows[:_HEADER_WITHIN_ROWS]
    )


def _person(values: dict[Column, str], usual_role: str, today: date) -> tuple[Invitee, str]:
    email, name = _address(values[Column.EMAIL]), values.get(Column.NAME, "")
    written_role, born = values.get(Column.ROLE, ""), values.get(Column.BIRTH, "").strip("-")
    role = columns.role_named(written_role or values.get(Column.KIND, ""))
    marked = columns.yes_or_no(values.get(Column.UNDER_AGE, ""))
    young = ages.is_under_age(born, today) if born else False
    error, value = "", ""
    if not email:
        error = _("이메일이 비어 있습니다.")
    elif not _is_address(email):
        error, value = _("이메일 주소가 아닙니다: %(value)s"), values[Column.EMAIL]
    elif len(name) > _LONGEST_NAME:
        error = _("이름이 100자를 넘습니다.")
    elif written_role and not role:
        error, value = (
            _("모르는 역할입니다: %(value)s. 학생, 교사, 검토자, 관리자 중에서 적어 주세요."),
            written_role,
        )
    elif young is None:
        error, value = _("생년월일을 알 수 없습니다: %(value)s. 2012-03-05처럼 적어 주세요."), born
    elif marked is None:
        error, value = (
            _("14세 미만 칸은 예나 아니요로 적어 주세요: %(value)s"),
            values[Column.UNDER_AGE],
        )
    invitee = Invitee(
        email[:_LONGEST_ADDRESS],
        name[:_LONGEST_NAME],
        role or Role(usual_role),
        bool(young or marked),
    )
    return invitee, error % {"value": value[:60]}


def _cleaned(cell: str) -> str:
    """Without what keeps a spreadsheet from reading text as a number: '0123 or ="0123"."""
    return re.sub(r'^="(.*)"$|^\'(.*?)\'?$', r"\1\2", one_line(cell[:1000]))


def _address(cell: str) -> str:
    cell = unicodedata.normalize("NFKC", cell).lower()
    if named := re.search(r"<([^<>]+)>", cell):
        cell = named[1]
    return cell.strip(" ,;").removeprefix("mailto:")


def _is_address(text: str) -> bool:
    if "@" not in text or len(text) > _LONGEST_ADDRESS:
        return False
    try:
        validate_email(text)
    except ValidationError:
        return False
    return True
