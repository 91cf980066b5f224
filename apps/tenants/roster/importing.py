"""Preview a roster against the organisation's people, and invite those in its sound rows."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from django.core.files import File
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from apps.tenants.actors import Actor
from apps.tenants.invitations import Invitee, invite, member_addresses, open_invitations
from apps.tenants.locks import take_turn
from apps.tenants.roles import Scope
from apps.tenants.roster.reading import Row, roster_rows
from apps.tenants.sheets import read_sheets


@dataclass(frozen=True)
class Preview:
    rows: list[Row]

    @property
    def invitees(self) -> list[Invitee]:
        return [row.invitee for row in self.rows if not row.error and not row.skipped]

    @property
    def faulty(self) -> list[Row]:
        return [row for row in self.rows if row.error]


def preview_roster(actor: Actor, file: File[Any], role: str) -> Preview:
    """`role` is for rows that name none. Nothing is stored, least of all the dates of birth."""
    actor.require(Scope.MANAGE)
    rows = roster_rows(read_sheets(file), role, timezone.localdate())
    known = _known([row.invitee.email for row in rows if not row.error])
    return Preview(
        [
            row if row.error else replace(row, skipped=known.get(row.invitee.email, ""))
            for row in rows
        ]
    )


@transaction.atomic
def import_roster(actor: Actor, invitees: Sequence[Invitee]) -> int:
    """Leaves out whoever is already here or invited, so a mended file can be sent whole again."""
    actor.require(Scope.MANAGE)
    take_turn("members")
    known = _known([invitee.email for invitee in invitees])
    new = [invitee for invitee in invitees if invitee.email not in known]
    return len(invite(actor, new)) if new else 0


def _known(emails: Sequence[str]) -> dict[str, str]:
    invited = open_invitations().filter(email__in=emails).values_list("email", flat=True)
    return dict.fromkeys(invited, _("이미 초대함")) | dict.fromkeys(
        member_addresses(emails), _("이미 구성원")
    )
