"""Our own fixed wording, which needs no evidence."""

from collections.abc import Sequence

from django.utils.translation import gettext as _

from apps.tenants.directory import Contact


def not_found() -> str:
    return _("제공된 규정에서 해당 정보를 찾을 수 없습니다.")


def only_deferred() -> str:
    return _(
        "관련 규정은 자세한 내용을 다른 곳에서 정하도록 하고 있고, 그 내용은 올라와 있지 않습니다."
    )


def failed() -> str:
    return _("문제가 생겨 답하지 못했습니다. 잠시 후 다시 물어봐 주세요.")


def whom_to_ask(contact: Contact | None) -> str:
    if contact:
        return _("%(contact)s에 문의해 주세요.") % {"contact": contact}
    return _("담당 교직원에게 직접 문의해 주세요.")


def help_is_near(lines: Sequence[Contact]) -> str:
    return _("혼자 견디지 않아도 됩니다. 지금 바로 도움을 받을 수 있습니다: %(lines)s") % {
        "lines": ", ".join(map(str, lines))
    }
