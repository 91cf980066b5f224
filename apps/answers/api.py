"""The answer routes."""

import uuid
from typing import Any

from django.utils import translation
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from apps.answers import actions, notices
from apps.answers.access import own_answers
from apps.answers.models import Answer, Citation
from apps.jobs.waiting import PREFER, wait_as_preferred
from apps.tenants.api.schema import PAGE_PARAMETERS, page_of
from apps.tenants.api.views import TenantView
from apps.tenants.directory import Contact
from apps.tenants.refusals import one
from apps.tenants.roles import Scope


class QuestionSerializer(serializers.Serializer[Any]):
    # Its length is checked by the action, which first looks for a disclosure of harm.
    question = serializers.CharField(allow_blank=True, help_text="Up to 2,000 characters.")


class CitationSerializer(serializers.ModelSerializer[Citation]):
    chunk_id = serializers.UUIDField(allow_null=True)

    class Meta:
        model = Citation
        fields = [
            "number",
            "document_id",
            "chunk_id",
            "source",
            "page",
            "layer",
            "start",
            "end",
            "quote",
        ]


class ContactSerializer(serializers.Serializer[Any]):
    name = serializers.CharField()
    phone = serializers.CharField()
    email = serializers.CharField()
    location = serializers.CharField()


class RelatedSerializer(serializers.Serializer[Any]):
    chunk_id = serializers.UUIDField()
    document_id = serializers.UUIDField()
    source = serializers.CharField()  # type: ignore[assignment]


class AnswerSerializer(serializers.ModelSerializer[Answer]):
    text = serializers.SerializerMethodField()
    citations = CitationSerializer(many=True)
    contact = ContactSerializer(allow_null=True)
    help_lines = ContactSerializer(many=True)
    related = RelatedSerializer(many=True)

    class Meta:
        model = Answer
        fields = [
            "id",
            "question",
            "status",
            "text",
            "citations",
            "claims",
            "scores",
            "contact",
            "related",
            "help_lines",
            "created_at",
        ]

    def get_text(self, answer: Answer) -> str:
        """With the help lines in front, so that a client that shows only the text still shows them."""
        if not answer.help_lines:
            return answer.body
        with translation.override(answer.language):
            help_text = notices.help_is_near([Contact(**line) for line in answer.help_lines])
        return f"{help_text}\n{answer.body}".strip()


class Answers(TenantView):
    scope = Scope.ASK

    @extend_schema(
        operation_id="answers_list", parameters=PAGE_PARAMETERS, responses=page_of(AnswerSerializer)
    )
    def get(self, request: Request) -> Response:
        # A key is no named person: it can fetch such a question by the id it was given, never browse them.
        answers = own_answers(self.actor).filter(is_sensitive=False)
        return self.paged(answers.prefetch_related("citations"), AnswerSerializer)

    @extend_schema(
        request=QuestionSerializer,
        parameters=[PREFER],
        responses={200: AnswerSerializer, 202: AnswerSerializer},
    )
    def post(self, request: Request) -> Response:
        answer = actions.ask(self.actor, **self.validated(QuestionSerializer))
        answers = own_answers(self.actor)
        wait_as_preferred(request, answer.stream_id, lambda: one(answers, id=answer.id).is_finished)
        answer = one(answers, id=answer.id)
        return Response(AnswerSerializer(answer).data, 200 if answer.is_finished else 202)


class OneAnswer(TenantView):
    scope = Scope.ASK

    @extend_schema(responses=AnswerSerializer)
    def get(self, request: Request, answer_id: uuid.UUID) -> Response:
        return Response(AnswerSerializer(one(own_answers(self.actor), id=answer_id)).data)
