"""Find a roster's columns, and read the words that offices put in them."""

import re
import unicodedata
from collections.abc import Sequence
from enum import Enum
from itertools import zip_longest

from django.utils.translation import gettext as _

from apps.tenants.refusals import Refusal
from apps.tenants.roles import Role


class Column(Enum):
    """With its titles, as `squeezed` leaves them."""

    EMAIL = r"(학생|교사|교직원|학교|개인|student|school)?(이메일|메일|전자우편|전자메일|e메일|email|mail)(주소|address)?"
    NAME = r"(학생|교사|교직원|student|full)?(이름|성명|성함|name)|(학생|교사|교직원|원생|수강생)명"
    ROLE = r"역할|권한|신분|직위|직책|직급|role"
    # Often a role, but as often 재학 or 신입.
    KIND = r"(회원|사용자)?(구분|유형)|type"
    BIRTH = r"(학생)?(생년월일|생일|출생일)|주민(등록)?번호(앞6?자리)?|birthdate|birthday|dateofbirth|dob"
    UNDER_AGE = r"만?14세미만(여부)?|under14"
    FULL_AGE = r"만(나이|연령)|age"
    AGE = r"(학생)?(나이|연령)"
    SCHOOL_YEAR = r"(학교)?학년반?(번호)?|grade"


_ROLE_WORDS = {
    Role.STUDENT: r"학생|재학생|신입생|학부생|대학원생|원생|수강생|student|pupil",
    Role.TEACHER: r".*교사|.*교수|.*강사|선생님?|담임|교원|교직원|직원|조교|교감|교장|teacher|staff",
    Role.REVIEWER: r"검토자|reviewer",
    Role.ADMIN: r"관리자|admin|administrator",
}
_YES = {"y", "yes", "o", "v", "예", "네", "true", "1", "해당", "미만", "○", "✓"}
_NO = {"", "n", "no", "x", "아니오", "아니요", "false", "0", "-", "해당없음", "×"}
_TOTALS = r"(합계|소계|총계|총원|계|총|total|sum)\d*명?|이하여백"
_LONGEST_TITLE = 60
_GUARDIAN = r"보호자|부모|법정\s?대리인|어머니|아버지|엄마|아빠|guardian|parent|mother|father"
# 보호자 이메일, 이메일(모), 부
_OF_A_GUARDIAN = re.compile(rf"{_GUARDIAN}|(?<![가-힣])[부모](?![가-힣])", re.IGNORECASE)
# A cell that only says whose columns are under or over it: 보호자, 학부모 연락처, 보호자1, 학생 정보.
_GUARDIAN_GROUP = rf"(학|주)?({_GUARDIAN}|[부모])+s?\d?(님|정보|인적사항|사항|비상|연락처|info|information|contact)*\d?"
# What stands between 보호자 and 이메일 in a header of three rows.
_SUBHEADINGS = {"연락처", "비상연락처", "인적사항", "contact"}
_OWN_GROUP = r"(학생|본인|원생|student)(정보|인적사항|사항|연락처)?"


def squeezed(text: str) -> str:
    """Without remarks in brackets, spaces, marks or case: "E-Mail (필수)" is "email"."""
    text = unicodedata.normalize("NFKC", text[:_LONGEST_TITLE]).lower()
    return re.sub(r"\([^)\n]{0,200}+\)|\[[^\]\n]{0,200}+\]|[\W_]", "", text)


def _column_titled(cell: str) -> Column | None:
    word = squeezed(cell)
    found = next((column for column in Column if re.fullmatch(column.value, word)), None)
    return Column.FULL_AGE if found is Column.AGE and "만" in cell else found


def is_guardian_group(cell: str) -> bool:
    return bool(re.fullmatch(_GUARDIAN_GROUP, squeezed(cell)))


def _is_group(cell: str) -> bool:
    return is_guardian_group(cell) or bool(re.fullmatch(_OWN_GROUP, squeezed(cell)))


def could_be_header(row: Sequence[str]) -> bool:
    return not any("@" in cell for cell in row) and any(
        _column_titled(cell) or is_guardian_group(cell) or squeezed(cell) in _SUBHEADINGS
        for cell in row
        if cell
    )


def titles_addresses(row: Sequence[str]) -> bool:
    """Anyone's, a guardian's too."""
    return any(_column_titled(_OF_A_GUARDIAN.sub("", cell)) is Column.EMAIL for cell in row if cell)


def subdivides_header(row: Sequence[str]) -> bool:
    """A row of 학생 and 보호자 under the titles, and not a person who lacks an address."""
    named = [cell for cell in row if cell]
    return 2 * sum(bool(_is_group(cell) or _column_titled(cell)) for cell in named) > len(named)


def titled_columns(header: Sequence[Sequence[str]]) -> dict[Column, int]:
    """The person's own columns in a header of one or more rows. A guardian's are left out."""
    found: dict[Column, list[int]] = {}
    guardians = _guardians_columns(header)
    for at, cells in enumerate(zip_longest(*header, fillvalue="")):
        if at not in guardians and (column := _column_under(header, at, cells)):
            found.setdefault(column, []).append(at)
    if len(found.get(Column.EMAIL, [])) > 1:
        raise Refusal(
            "ambiguous", _("이메일 열이 둘 이상입니다. 초대를 보낼 열 하나만 남겨 주세요.")
        )
    return {column: places[0] for column, places in found.items()}


def _column_under(header: Sequence[Sequence[str]], at: int, cells: Sequence[str]) -> Column | None:
    """By its lowest title. Over a bare 학생 that may be merged from the left."""
    titles = [cell for cell in cells if cell and not _is_group(cell)]
    if not titles and any(cells):
        titles = [cell for row in header[:-1] for cell in row[:at] if cell][-1:]
    return _column_titled(titles[-1]) if titles else None


def _guardians_columns(header: Sequence[Sequence[str]]) -> set[int]:
    """A merged cell has its text in its first column alone, and reaches up to the next text."""
    found, width = set(), max(map(len, header))
    for depth, row in enumerate(header, 1):
        is_under_guardian = False
        for at in range(width):
            if cell := row[at] if at < len(row) else "":
                is_under_guardian = depth < len(header) and is_guardian_group(cell)
            below = [lower[at] for lower in header[depth:] if at < len(lower)]
            is_own = any(re.match(_OWN_GROUP, squeezed(title)) for title in below)
            # A sentence over the table may speak of guardians without heading their column.
            is_title = depth == len(header) or titles_addresses(row) or is_guardian_group(cell)
            if (is_title and _OF_A_GUARDIAN.search(cell)) or (is_under_guardian and not is_own):
                found.add(at)
    return found


def role_named(word: str) -> Role | None:
    word = squeezed(word)
    return next((role for role, words in _ROLE_WORDS.items() if re.fullmatch(words, word)), None)


def yes_or_no(word: str) -> bool | None:
    word = word.lower().replace(" ", "")
    return True if word in _YES else False if word in _NO else None


def is_footer(row: Sequence[str]) -> bool:
    """A total or a footnote under the table."""
    first = next((cell for cell in row if cell), "")
    return first.startswith(("※", "*", "#")) or bool(re.fullmatch(_TOTALS, squeezed(first)))
