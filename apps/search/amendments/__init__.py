"""What later notices have changed. `in_force` is what answers and checks read."""

from apps.search.amendments.standing import Standing, in_force

__all__ = ["Standing", "in_force"]
