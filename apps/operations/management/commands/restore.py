from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from apps.operations.archives import BadArchive
from apps.operations.backups import restore


class Command(BaseCommand):
    help = "Fill an empty instance from a backup."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, *args: Any, **options: Any) -> None:
        try:
            restore(options["file"])
        except (BadArchive, OSError) as error:
            raise CommandError(error) from None
        self.stdout.write(f"Restored {options['file']}.")
