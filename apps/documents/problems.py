"""What people are told when a file could not be read, or was read in part: cause, then remedy."""

from collections.abc import Sequence

from django.utils.translation import gettext_lazy as _

_MESSAGES = {
    "empty": _("읽을 글자가 없는 파일입니다. 내용이 있는 파일인지 확인해 주세요."),
    "corrupt": _("파일이 손상되어 열 수 없습니다. 원본을 다시 저장해서 올려 주세요."),
    "password_protected": _("암호가 걸린 파일입니다. 암호를 풀어 저장한 뒤 다시 올려 주세요."),
    "unsupported_format": _(
        "읽을 수 없는 형식입니다. PDF, Markdown, 텍스트 파일로 저장해서 올려 주세요."
    ),
    "too_large": _("파일이 너무 커서 읽지 못했습니다. 여러 파일로 나눠 올려 주세요."),
    "internal": _("읽는 중에 문제가 생겼습니다. 잠시 후 다시 올려 주세요."),
    "pages_without_text": _("글자를 읽지 못한 쪽이 있습니다. 원본과 비교해 주세요."),
    "keywords_only": _(
        "뜻으로 찾는 검색을 준비하지 못해 낱말로만 검색됩니다. 운영자에게 알려 주세요."
    ),
}


def described(code: str, pages: Sequence[int] = ()) -> dict[str, str]:
    where = f" ({', '.join(map(str, pages))})" if pages else ""
    return {"code": code, "message": f"{_MESSAGES[code]}{where}"}
