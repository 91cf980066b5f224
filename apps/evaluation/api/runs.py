"""The routes of evaluations, and the dashboard's figures."""

import uuid

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from apps.evaluation import access, runs
from apps.evaluation.api import serializers
from apps.evaluation.api.serializers import EvaluationDetailSerializer, EvaluationSerializer
from apps.evaluation.comparing import compare
from apps.evaluation.dashboard import dashboard
from apps.jobs.waiting import PREFER, after_waiting
from apps.tenants.refusals import one
from apps.tenants.web.api.base import ManagingView
from apps.tenants.web.api.schema import PAGE_PARAMETERS, page_of


class Evaluations(ManagingView):
    @extend_schema(
        operation_id="evaluations_list",
        parameters=PAGE_PARAMETERS,
        responses=page_of(EvaluationSerializer),
    )
    def get(self, request: Request) -> Response:
        return self.paged(access.evaluations(self.actor), EvaluationSerializer)

    @extend_schema(
        request=serializers.EvaluationOrderSerializer,
        parameters=[PREFER],
        responses={200: EvaluationSerializer, 202: EvaluationSerializer},
    )
    def post(self, request: Request) -> Response:
        order = self.validated(serializers.EvaluationOrderSerializer)
        started = runs.start(self.actor, order.pop("question_set_id"), **order)
        return self.reply_for(started.id)

    def reply_for(self, made_id: uuid.UUID) -> Response:
        ours = access.evaluations(self.actor).filter(id=made_id)
        found = after_waiting(self.request, lambda: one(ours))
        return Response(EvaluationSerializer(found).data, 200 if found.is_finished else 202)


class OneEvaluation(ManagingView):
    @extend_schema(responses=EvaluationDetailSerializer)
    def get(self, request: Request, evaluation_id: uuid.UUID) -> Response:
        found = one(access.evaluations(self.actor), id=evaluation_id)
        return Response(EvaluationDetailSerializer(found).data)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, evaluation_id: uuid.UUID) -> Response:
        runs.delete(self.actor, evaluation_id)
        return Response(status=204)


class Cancellation(ManagingView):
    @extend_schema(request=None, responses=EvaluationSerializer)
    def post(self, request: Request, evaluation_id: uuid.UUID) -> Response:
        return Response(EvaluationSerializer(runs.stop(self.actor, evaluation_id)).data)


class RunResults(ManagingView):
    @extend_schema(
        parameters=PAGE_PARAMETERS, responses=page_of(serializers.EvaluationResultSerializer)
    )
    def get(self, request: Request, evaluation_id: uuid.UUID) -> Response:
        """Of the questions scored so far."""
        found = one(access.evaluations(self.actor), id=evaluation_id)
        return self.paged(
            access.results(self.actor, found), serializers.EvaluationResultSerializer, "id"
        )


class ComparedRuns(ManagingView):
    @extend_schema(
        parameters=[serializers.EarlierRunSerializer],
        responses=serializers.EvaluationComparisonSerializer,
    )
    def get(self, request: Request, evaluation_id: uuid.UUID) -> Response:
        found = one(access.evaluations(self.actor), id=evaluation_id)
        wanted = self.validated(serializers.EarlierRunSerializer, request.query_params)
        comparison = compare(self.actor, found, **wanted)
        return Response(serializers.EvaluationComparisonSerializer(comparison).data)


class Quality(ManagingView):
    @extend_schema(
        parameters=[serializers.QualityPeriodSerializer], responses=serializers.QualitySerializer
    )
    def get(self, request: Request) -> Response:
        """All that the dashboard shows."""
        wanted = self.validated(serializers.QualityPeriodSerializer, request.query_params)
        return Response(serializers.QualitySerializer(dashboard(self.actor, **wanted)).data)
