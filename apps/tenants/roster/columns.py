"""Find a roster's columns, and read the words that offices put in them."""

import re
import unicodedata
from collections.abc import Sequence
from enum import Enum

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


def squeezed(text: str) -> str:
    """Without remarks in brackets, spaces, marks or case: "E-Mail (필수)" is "email"."""
    text = unicodedata.normalize("NFKC", text[:_LONGEST_TITLE]).lower()
    return re.sub(r"\(.*?\)|\[.*?\]|[\W_]", "", text)


def titled_columns(row: Sequence[str]) -> dict[Column, int]:
    """Empty unless this row is a header, which takes a title for the addresses."""
    found: dict[Column, list[int]] = {}
    for at, cell in enumerate(row):
        # "이메일(보호자)" is not the student's own address.
        if "@" in cell or re.search("보호자|부모|guardian|parent", cell.lower()):
            continue
        for column in Column:
            if cell and re.fullmatch(column.value, squeezed(cell)):
                found.setdefault(column, []).append(at)
    if len(found.get(Column.EMAIL, [])) > 1:
        raise Refusal(
            "ambiguous", _("이메일 열이 둘 이상입니다. 초대를 보낼 열 하나만 남겨 주세요.")
        )
    return {column: places[0] for column, places in found.items()} if Column.EMAIL in found else {}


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
