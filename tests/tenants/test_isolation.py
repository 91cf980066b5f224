import uuid

import pytest
from django.apps import apps
from django.db import DatabaseError, IntegrityError, connection, transaction

from apps.documents.models import CollectionReader
from apps.tenants.isolation import is_tenant_model, tenant_keys
from apps.tenants.models import AuditEntry, Department
from apps.tenants.scope import tenant_scope

OUR_MODELS = [m for m in apps.get_models(True) if m.__module__.startswith("apps.")]
TENANT_MODELS = [model for model in OUR_MODELS if is_tenant_model(model)]
SHARED_BY_ALL_SCHOOLS = {
    "tenants.User",
    "tenants.Organization",
    "tenants.Plan",
    "tenants.Letter",
    "tenants.Submission",
}


def rows(sql, *parameters):
    with connection.cursor() as cursor:
        cursor.execute(sql, parameters)
        return cursor.fetchall()


def test_every_table_belongs_to_a_school_or_is_known_not_to():
    shared = {model._meta.label for model in OUR_MODELS if not is_tenant_model(model)}
    assert shared == SHARED_BY_ALL_SCHOOLS


@pytest.mark.parametrize("model", TENANT_MODELS, ids=lambda model: model._meta.label)
def test_every_tenant_table_has_a_forced_policy_and_composite_keys(database, model):
    table = model._meta.db_table
    security = "SELECT relrowsecurity, relforcerowsecurity FROM pg_class WHERE relname = %s"
    assert rows(security, table) == [(True, True)]
    policies = rows("SELECT qual FROM pg_policies WHERE tablename = %s AND cmd = 'ALL'", table)
    assert len(policies) == 1 and "gyojeong.organization" in policies[0][0]
    keys = "SELECT pg_get_constraintdef(oid) FROM pg_constraint WHERE conrelid = %s::regclass"
    found = " ".join(key for (key,) in rows(keys, table))
    for column, target in tenant_keys(model):
        assert f"(organization_id, {column}) REFERENCES {target}(organization_id, id)" in found


def test_the_app_neither_owns_tables_nor_bypasses_policies(database):
    role = "SELECT rolsuper, rolbypassrls FROM pg_roles WHERE rolname = current_user"
    assert rows(role) == [(False, False)]
    assert rows("SELECT tablename FROM pg_tables WHERE tableowner = current_user") == []


def test_a_query_with_no_school_in_scope_fails_loudly(school):
    with school.scope():
        Department.objects.create(name="학사팀")
    with pytest.raises(DatabaseError, match="no organization in scope"):
        list(Department.objects.all())


def test_a_school_sees_and_changes_only_its_own_rows(school, other_school):
    with school.scope():
        Department.objects.create(name="학사팀")
        with other_school.scope():
            assert not Department.objects.exists()
            assert Department.objects.update(name="바뀜") == 0
            with pytest.raises(DatabaseError, match="row-level security"):
                Department.objects.create(name="남의 것", organization=school.organization)
        assert Department.objects.get().name == "학사팀"


def test_the_scope_ends_with_its_block_even_inside_a_transaction(school):
    with transaction.atomic():
        with school.scope():
            Department.objects.create(name="학사팀")
        with tenant_scope(uuid.uuid4()):
            assert not Department.objects.exists()


def test_a_row_cannot_point_into_another_school(school, other_school):
    collection, outsider = school.collection("named"), other_school.owner.membership
    with school.scope(), pytest.raises(IntegrityError):
        CollectionReader.objects.create(collection=collection, member_id=outsider.id)


def test_the_audit_log_is_append_only(school):
    with school.scope():
        assert AuditEntry.objects.filter(action="organization.created").exists()
        with pytest.raises(DatabaseError, match="permission denied"):
            AuditEntry.objects.update(action="nothing")
        with pytest.raises(DatabaseError, match="permission denied"):
            AuditEntry.objects.all().delete()
