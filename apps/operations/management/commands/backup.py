from pathlib import Path
from typing import Any

from django.conf import settings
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
        advice = (
            "It is encrypted, and only this GYOJEONG_SECRET_KEY opens it: keep a copy of that apart."
            if settings.PRODUCTION
            else "It holds every school's data: keep it private."
        )
        self.stdout.write(f"Wrote {options['file']}. {advice}")
        if missing:
            raise CommandError(
                f"It lacks files that the storage no longer has: {', '.join(missing[:20])}. "
                "If they were deleted while this ran, the next backup will be whole."
            )
