"""The answer routes."""

import dataclasses
import uuid

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from apps.answers import actions
from apps.answers.access import attempts_of, own_answers
from apps.answers.delivery import ratings
from apps.answers.handover.passing import hand_over
from apps.answers.models import AnswerSettings
from apps.answers.web import display
from apps.answers.web import serializers as shapes
from apps.answers.web.overview import overview
from apps.answers.web.serializers import AnswerSerializer
from apps.jobs.waiting import PREFER, after_waiting
from apps.tenants.refusals import one
from apps.tenants.roles import Scope
from apps.tenants.web.api.base import TenantView
from apps.tenants.web.api.schema import PAGE_PARAMETERS, page_of


class Answers(TenantView):
    scope = Scope.ASK

    @extend_schema(
        operation_id="answers_list",
        parameters=[*PAGE_PARAMETERS, shapes.AnswerFilterSerializer],
        responses=page_of(AnswerSerializer),
    )
    def get(self, request: Request) -> Response:
        wanted = self.validated(shapes.AnswerFilterSerializer, request.query_params.dict())
        # A key is no named person: it can fetch such a question by the id it was given, never browse them.
        answers = own_answers(self.actor).filter(is_sensitive=False, **wanted)
        return self.paged(answers.prefetch_related("citations"), AnswerSerializer)

    @extend_schema(
        request=shapes.QuestionSerializer,
        parameters=[PREFER],
        responses={200: AnswerSerializer, 202: AnswerSerializer},
    )
    def post(self, request: Request) -> Response:
        answer = actions.ask(self.actor, **self.validated(shapes.QuestionSerializer))
        return self.reply_for(answer.id)

    def reply_for(self, made_id: uuid.UUID) -> Response:
        answers = own_answers(self.actor)
        answer = after_waiting(self.request, lambda: one(answers, id=made_id))
        shown = AnswerSerializer(answer, context={"actor": self.actor})
        return Response(shown.data, 200 if answer.is_finished else 202)


class OneAnswer(TenantView):
    scope = Scope.ASK

    @extend_schema(responses=AnswerSerializer)
    def get(self, request: Request, answer_id: uuid.UUID) -> Response:
        answer = one(own_answers(self.actor), id=answer_id)
        return Response(AnswerSerializer(answer, context={"actor": self.actor}).data)


class Rating(TenantView):
    scope = Scope.ASK

    @extend_schema(request=shapes.RatingSerializer, responses=AnswerSerializer)
    def put(self, request: Request, answer_id: uuid.UUID) -> Response:
        """A thumbs-down sends the answer, with its comment, to the review queue."""
        said = self.validated(shapes.RatingSerializer)
        answer = ratings.rate(self.actor, own_answers(self.actor), answer_id, **said)
        return Response(AnswerSerializer(answer, context={"actor": self.actor}).data)


class HandingOver(TenantView):
    scope = Scope.ASK

    @extend_schema(request=None, responses=AnswerSerializer)
    def put(self, request: Request, answer_id: uuid.UUID) -> Response:
        """Pass the question to the office. Its reply appears in `handover`."""
        answers = own_answers(self.actor)
        hand_over(self.actor, answers, answer_id)
        answer = one(answers, id=answer_id)
        return Response(AnswerSerializer(answer, context={"actor": self.actor}).data)


class Attempts(TenantView):
    scope = Scope.REVIEW

    @extend_schema(parameters=PAGE_PARAMETERS, responses=page_of(shapes.AttemptSerializer))
    def get(self, request: Request, answer_id: uuid.UUID) -> Response:
        """Each draft of a written answer, with its evidence and verdicts. It is unverified text."""
        attempts = attempts_of(self.actor, one(own_answers(self.actor), id=answer_id))
        return self.paged(attempts, shapes.AttemptSerializer, "number")


class Readers(TenantView):
    scope = Scope.ASK

    @extend_schema(responses=shapes.ReadersSerializer)
    def get(self, request: Request) -> Response:
        """Who at the school can read a question, where it goes and how long it is kept."""
        return Response({"text": display.who_reads(self.actor)})


class Settings(TenantView):
    scope = Scope.MANAGE

    @extend_schema(responses=shapes.AnswerSettingsSerializer)
    def get(self, request: Request) -> Response:
        return Response(shapes.AnswerSettingsSerializer(AnswerSettings.current()).data)

    @extend_schema(
        request=shapes.AnswerSettingsSerializer, responses=shapes.AnswerSettingsSerializer
    )
    def patch(self, request: Request) -> Response:
        changes = shapes.AnswerSettingsSerializer(data=request.data, partial=True)
        changes.is_valid(raise_exception=True)
        settings = actions.change_settings(self.actor, **changes.validated_data)
        return Response(shapes.AnswerSettingsSerializer(settings).data)


class Overview(TenantView):
    scope = Scope.MANAGE

    @extend_schema(responses=shapes.AnswerOverviewSerializer)
    def get(self, request: Request) -> Response:
        return Response(dataclasses.asdict(overview(self.actor.organization)))
