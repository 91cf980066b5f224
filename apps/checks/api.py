"""The verification routes."""

import uuid

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from apps.checks import actions
from apps.checks.serializers import VerificationRequestSerializer, VerificationSerializer
from apps.jobs.waiting import PREFER, after_waiting
from apps.tenants.refusals import one
from apps.tenants.roles import Scope
from apps.tenants.web.api.base import TenantView
from apps.tenants.web.api.schema import PAGE_PARAMETERS, page_of


class Verifications(TenantView):
    scope = Scope.VERIFY

    @extend_schema(
        operation_id="verifications_list",
        parameters=PAGE_PARAMETERS,
        responses=page_of(VerificationSerializer),
    )
    def get(self, request: Request) -> Response:
        return self.paged(
            actions.own_verifications(self.actor).defer("sources"), VerificationSerializer
        )

    @extend_schema(
        request=VerificationRequestSerializer,
        parameters=[PREFER],
        responses={200: VerificationSerializer, 202: VerificationSerializer},
    )
    def post(self, request: Request) -> Response:
        asked = actions.request_verification(
            self.actor, **self.validated(VerificationRequestSerializer)
        )
        return self.reply_for(asked.id)

    def reply_for(self, made_id: uuid.UUID) -> Response:
        own = actions.own_verifications(self.actor).defer("sources")
        found = after_waiting(self.request, lambda: one(own, id=made_id))
        return Response(VerificationSerializer(found).data, 200 if found.is_finished else 202)


class OneVerification(TenantView):
    scope = Scope.VERIFY

    @extend_schema(responses=VerificationSerializer)
    def get(self, request: Request, verification_id: uuid.UUID) -> Response:
        found = one(actions.own_verifications(self.actor), id=verification_id)
        return Response(VerificationSerializer(found).data)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, verification_id: uuid.UUID) -> Response:
        actions.delete_verification(self.actor, verification_id)
        return Response(status=204)
