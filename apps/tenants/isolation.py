"""Row-level security and grants. A migration that adds a tenant table or key ends with `isolate`."""

from typing import Any

from django.apps.registry import Apps
from django.conf import settings
from django.db import connection, migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor
from django.db.backends.utils import truncate_name

_OWN_ROWS = "organization_id = current_setting('gyojeong.organization')::uuid"
_APPEND_ONLY = ["tenants_auditentry"]
_LONGEST_NAME = 63


def is_tenant_model(model: type[models.Model]) -> bool:
    return any(field.name == "organization" for field in model._meta.local_fields)


def tenant_keys(model: type[models.Model]) -> list[tuple[str, str]]:
    """The column and target table of each foreign key to another tenant table."""
    return [
        (field.column, field.related_model._meta.db_table)
        for field in model._meta.local_fields
        if isinstance(field, models.ForeignKey)
        and isinstance(field.related_model, type)
        and is_tenant_model(field.related_model)
    ]


def isolate(app_label: str) -> migrations.RunPython:
    """Give each tenant table of the app its policy and its composite keys, where it lacks them.

    A plain foreign key would accept another organisation's hidden row.
    """

    def forwards(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
        for model in apps.get_app_config(app_label).get_models():
            if is_tenant_model(model):
                _isolate_table(model, editor)

    return migrations.RunPython(forwards, migrations.RunPython.noop)


def _isolate_table(model: type[models.Model], editor: BaseDatabaseSchemaEditor) -> None:
    table = model._meta.db_table
    editor.execute(f"ALTER TABLE {table} ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY")
    editor.execute(f"DROP POLICY IF EXISTS tenant ON {table}")
    editor.execute(f"CREATE POLICY tenant ON {table} USING ({_OWN_ROWS})")
    for column, target in tenant_keys(model):
        index = truncate_name(f"{target}_tenant_id", _LONGEST_NAME)
        key = truncate_name(f"{table}_{column}_tenant", _LONGEST_NAME)
        editor.execute(
            f"CREATE UNIQUE INDEX IF NOT EXISTS {index} ON {target} (organization_id, id)"
        )
        with editor.connection.cursor() as cursor:
            cursor.execute("SELECT 1 FROM pg_constraint WHERE conname = %s", [key])
            if cursor.fetchone():
                continue
        editor.execute(
            f"ALTER TABLE {table} ADD CONSTRAINT {key} FOREIGN KEY (organization_id, {column}) "
            f"REFERENCES {target} (organization_id, id) DEFERRABLE INITIALLY DEFERRED"
        )


def grant_app_role(**signal: Any) -> None:
    """After migrating, let the app's role use the tables. It never gets TRUNCATE, which ignores policies."""
    if not settings.APP_ROLE:
        return
    role = connection.ops.quote_name(settings.APP_ROLE)
    with connection.cursor() as cursor:
        cursor.execute(
            f"GRANT SELECT, INSERT, UPDATE, DELETE ON ALL TABLES IN SCHEMA public TO {role};"
            f"GRANT USAGE ON ALL SEQUENCES IN SCHEMA public TO {role};"
            f"REVOKE UPDATE, DELETE ON {', '.join(_APPEND_ONLY)} FROM {role}"
        )
