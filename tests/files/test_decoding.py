import pytest

from apps.files.decoding import decode
from apps.files.unreadable import Unreadable

TEXTS = [
    "휴학",
    "똠방각하 뷁",
    "學則 제1조",
    "① 500원 ※",
    "email,name\na@example.com,김솔\n",
    "email,name\n" + "a@example.com,Tom\n" * 20_000 + "b@example.com,홍길동",
]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp949", "utf-16"])
@pytest.mark.parametrize("text", TEXTS, ids=range(len(TEXTS)))
def test_short_and_mostly_latin_files_read_rightly(text, encoding):
    assert decode(text.encode(encoding)) == text


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_utf_16_needs_no_mark(encoding):
    assert decode((text := "질문,답변\n급식은?,12시\n").encode(encoding)) == text


def test_padding_at_the_end_is_no_text():
    assert decode("이름,이메일\n".encode("cp949") + b"\x1a\0") == "이름,이메일\n"


def test_what_is_no_text_is_refused():
    with pytest.raises(Unreadable):
        decode(bytes(range(256)))
