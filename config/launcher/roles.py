"""The two database roles: an owner that migrates, and an app role bound by row-level security."""

import contextlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from urllib.parse import urlsplit

import psycopg
from psycopg import sql

from config.launcher.errors import StartError
from config.launcher.home import APP_ROLE, DATABASE, OWNER_ROLE, SUPERUSER, Home


@dataclass(frozen=True)
class DatabaseUrls:
    app: str
    owner: str | None


def provision_local(home: Home) -> None:
    with psycopg.connect(home.database_url(SUPERUSER, "postgres"), autocommit=True) as server:
        _ensure_role(server, OWNER_ROLE, home.secrets[OWNER_ROLE], sql.SQL("BYPASSRLS"))
        _ensure_role(server, APP_ROLE, home.secrets[APP_ROLE], sql.SQL("NOBYPASSRLS"))
        if not server.execute(
            "SELECT 1 FROM pg_database WHERE datname = %s", [DATABASE]
        ).fetchone():
            names = sql.Identifier(DATABASE), sql.Identifier(OWNER_ROLE)
            server.execute(sql.SQL("CREATE DATABASE {} OWNER {}").format(*names))
    with psycopg.connect(home.database_url(SUPERUSER), autocommit=True) as database:
        database.execute("CREATE EXTENSION IF NOT EXISTS vector")


def database_urls(home: Home, chosen: Mapping[str, str]) -> DatabaseUrls:
    """Choose the roles. Given only a superuser's URL, make an app role rather than serve as it."""
    given = chosen.get("DATABASE_URL")
    if not given:
        return DatabaseUrls(home.database_url(APP_ROLE), home.database_url(OWNER_ROLE))
    try:
        with psycopg.connect(given, autocommit=True, connect_timeout=10) as database:
            if database.info.parameter_status("is_superuser") != "on":
                return DatabaseUrls(given, chosen.get("GYOJEONG_OWNER_DATABASE_URL") or None)
            # Roles belong to the whole server, so each home that shares one needs its own.
            password = home.secrets[APP_ROLE]
            role = f"{APP_ROLE}_{home.socket_path('role').name.split('-')[1]}"
            _ensure_role(database, role, password, sql.SQL("NOBYPASSRLS"))
    except psycopg.Error as error:
        raise StartError(f"Cannot use the database at DATABASE_URL: {error}") from None
    parts = urlsplit(given)
    host = parts.netloc.rpartition("@")[2]
    return DatabaseUrls(parts._replace(netloc=f"{role}:{password}@{host}").geturl(), given)


@contextlib.contextmanager
def turn_to_migrate(owner_url: str) -> Iterator[None]:
    """Machines that share a database may start at the same moment."""
    try:
        with psycopg.connect(owner_url, autocommit=True, connect_timeout=10) as database:
            bypasses = "SELECT rolsuper OR rolbypassrls FROM pg_roles WHERE rolname = current_user"
            if database.execute(bypasses).fetchone() != (True,):
                raise StartError(
                    "The role in GYOJEONG_OWNER_DATABASE_URL needs BYPASSRLS: workers find their "
                    "jobs through its functions, and a backup reads every school."
                )
            database.execute("SELECT pg_advisory_lock(hashtext('gyojeong.migrate'))")
            yield
    except psycopg.Error as error:
        raise StartError(f"Cannot use the database as its owner: {error}") from None


def _ensure_role(server: psycopg.Connection, name: str, password: str, right: sql.SQL) -> None:
    if not server.execute("SELECT 1 FROM pg_roles WHERE rolname = %s", [name]).fetchone():
        statement = sql.SQL("CREATE ROLE {} LOGIN {} PASSWORD {}")
        server.execute(statement.format(sql.Identifier(name), right, sql.Literal(password)))
