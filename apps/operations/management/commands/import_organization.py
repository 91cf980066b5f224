from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from apps.operations.archives import BadArchive
from apps.operations.importing import import_organization


class Command(BaseCommand):
    help = "Make a new organisation from an export."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--slug", default="", help="another slug than it had")

    def handle(self, *args: Any, **options: Any) -> None:
        try:
            organization = import_organization(options["file"], options["slug"])
        except (BadArchive, OSError) as error:
            raise CommandError(error) from None
        self.stdout.write(
            f"Imported {organization.slug}. The workers now build its search index.\n"
            "People new to this installation must reset their password. "
            "Keys, webhooks and invitations must be made again."
        )
