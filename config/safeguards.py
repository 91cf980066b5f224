"""What production refuses to start with. The launcher and the servers themselves both ask."""

import psycopg

# Django's own deployment check asks for as much.
_SHORTEST_SECRET, _FEWEST_CHARACTERS = 50, 5
_BYPASSES = """
SELECT EXISTS (SELECT FROM pg_roles WHERE (rolsuper OR rolbypassrls) AND pg_has_role(oid, 'MEMBER'))
    OR EXISTS (SELECT FROM pg_class WHERE relrowsecurity AND pg_has_role(relowner, 'MEMBER'))
"""


def secret_problem(secret: str) -> str | None:
    if len(secret) >= _SHORTEST_SECRET and len(set(secret)) >= _FEWEST_CHARACTERS:
        return None
    return (
        f"Production needs GYOJEONG_SECRET_KEY: at least {_SHORTEST_SECRET} random characters, the "
        "same for every process. Make one with: openssl rand -hex 32"
    )


def role_problem(database_url: str) -> str | None:
    """An owner counts too, as it can switch the policies off."""
    with psycopg.connect(database_url, connect_timeout=10) as database:
        if database.execute(_BYPASSES).fetchone() == (False,):
            return None
    return (
        "The role in DATABASE_URL can bypass row-level security, which keeps schools apart. Name a "
        "plain role there, and the tables' owner in GYOJEONG_OWNER_DATABASE_URL."
    )


def refuse_unsafe_role(database_url: str) -> None:
    if problem := role_problem(database_url):
        raise SystemExit(problem)
