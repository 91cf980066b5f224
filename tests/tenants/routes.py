from apps.tenants.directory import name_counsellors, save_department
from apps.tenants.keys import create_key
from apps.tenants.models import Department
from apps.tenants.roles import Scope
from tests.support.routes import SECRET, Route

ROUTES = [
    Route("home", students=("get",)),
    Route("departments"),
    Route("department", data={"name": "학사팀"}),
    Route("department-delete"),
    Route("counsellors"),
    Route("keys"),
    Route("key-revoke"),
]


def plant(school):
    with school.scope():
        name_counsellors(school.operator, [school.owner.membership])
        return {
            "department_id": save_department(school.operator, Department(name=SECRET)).id,
            "key_id": create_key(school.operator, SECRET, [Scope.ASK])[0].id,
        }
