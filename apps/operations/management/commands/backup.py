from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from apps.operations.archives import BadArchive
from apps.operations.backups import back_up


class Command(BaseCommand):
    help = "Write the database and every stored file to one new archive."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, *args: Any, **options: Any) -> None:
        try:
            missing = back_up(options["file"])
        except (BadArchive, OSError) as error:
            raise CommandError(error) from None
        self.stdout.write(
            f"Wrote {options['file']}. It holds every school's data: keep it private."
        )
        if missing:
            raise CommandError(
                f"It lacks files that the storage no longer has: {', '.join(missing[:20])}. "
                "If they were deleted while this ran, the next backup will be whole."
            )
