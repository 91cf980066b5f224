"""Take turns inside one organisation, without locking a row that others need."""

from django.db import connection

from apps.tenants.scope import current_organization_id


def take_turn(topic: str) -> None:
    """Wait for every other transaction that took this topic. The turn ends with the transaction."""
    if not connection.in_atomic_block:
        raise RuntimeError(f"The turn for {topic} needs a transaction")
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT pg_advisory_xact_lock(hashtextextended(%s, 0))",
            [f"{current_organization_id()}:{topic}"],
        )
