"""What the OpenAPI schema says about every route: its key and its errors."""

from typing import Any

from drf_spectacular.extensions import OpenApiAuthenticationExtension
from drf_spectacular.openapi import AutoSchema
from drf_spectacular.utils import OpenApiParameter, inline_serializer
from rest_framework import serializers

ERROR = inline_serializer(
    "Error",
    {
        "error": inline_serializer(
            "ErrorDetail", {"code": serializers.CharField(), "message": serializers.CharField()}
        )
    },
)
PAGE_PARAMETERS = [
    OpenApiParameter("cursor", str, description="Taken from the previous page's `next`."),
    OpenApiParameter("limit", int, description="Rows in a page, up to 500."),
]


def page_of(row: type[serializers.Serializer[Any]]) -> serializers.Serializer[Any]:
    name = row.__name__.removesuffix("Serializer")
    fields = {"results": row(many=True), "next": serializers.URLField(allow_null=True)}
    return inline_serializer(f"{name}Page", fields)


class KeyScheme(OpenApiAuthenticationExtension):
    target_class = "apps.tenants.api.authentication.KeyAuthentication"
    name = "key"

    def get_security_definition(self, auto_schema: AutoSchema) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer"}


class Schema(AutoSchema):
    def _get_response_bodies(self, direction: Any = "response") -> Any:
        error = self._get_response_for_code(ERROR, "4XX", ["application/json"], direction)
        error["description"] = "The request was refused."
        return super()._get_response_bodies(direction) | {"4XX": error}
