from typing import Any

from django.core.management.base import CommandError, CommandParser

from apps.operations.erasing import erase_member
from apps.tenants.actors import Actor
from apps.tenants.commands import OrganizationCommand
from apps.tenants.models import Membership


class Command(OrganizationCommand):
    help = "Erase one member and their personal records from an organisation, for good."

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("email")

    def act(self, actor: Actor, options: dict[str, Any]) -> None:
        member = Membership.objects.filter(user__email=options["email"].strip().lower()).first()
        if not member:
            raise CommandError("No member of that organisation has that address.")
        erase_member(actor, member.id)
        self.stdout.write("Erased.")
