from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from apps.operations.diagnosis import checks_for


class Command(BaseCommand):
    help = "Name what is missing or wrong."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--running", action="store_true", help="also check the servers")

    def handle(self, *args: Any, **options: Any) -> None:
        count = 0
        for name, check in checks_for(options["running"]).items():
            try:
                problems = list(check())
            except Exception as error:
                problems = [f"{type(error).__name__}: {error}"]
            count += len(problems)
            lines = [f"PROBLEM  {name}: {problem}" for problem in problems]
            self.stdout.write("\n".join(lines) or f"ok       {name}")
        if count:
            raise CommandError(f"Problems found: {count}.")
