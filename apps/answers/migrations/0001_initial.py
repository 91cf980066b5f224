import uuid

import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("documents", "0001_initial"),
        ("jobs", "0001_initial"),
        ("tenants", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Answer",
            fields=[
                (
                    "id",
                    models.UUIDField(
                        default=uuid.uuid4, editable=False, primary_key=True, serialize=False
                    ),
                ),
                (
                    "created_at",
                    models.DateTimeField(default=django.utils.timezone.now, editable=False),
                ),
                (
                    "audience",
                    models.CharField(
                        choices=[
                            ("public", "누구나"),
                            ("students", "학생과 교직원"),
                            ("staff", "교직원만"),
                            ("named", "지정한 사람만"),
                        ],
                        max_length=20,
                    ),
                ),
                ("language", models.CharField(default="ko", max_length=10)),
                ("question", models.TextField()),
                ("is_sensitive", models.BooleanField(default=False)),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("queued", "기다리는 중"),
                            ("running", "찾는 중"),
                            ("answered", "답변"),
                            ("not_found", "찾지 못함"),
                            ("held", "확인 중"),
                            ("failed", "답하지 못함"),
                        ],
                        default="queued",
                        max_length=20,
                    ),
                ),
                (
                    "stage",
                    models.CharField(
                        choices=[
                            ("queued", "질문을 받았습니다"),
                            ("searching", "관련 규정을 찾고 있습니다"),
                            ("reading", "답이 되는 문장을 고르고 있습니다"),
                        ],
                        default="queued",
                        max_length=20,
                    ),
                ),
                ("body", models.TextField(blank=True)),
                ("help_lines", models.JSONField(default=list)),
                ("contact", models.JSONField(null=True)),
                ("related", models.JSONField(default=list)),
                ("claims", models.JSONField(default=list)),
                ("scores", models.JSONField(default=dict)),
                ("finished_at", models.DateTimeField(null=True)),
                (
                    "key",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="tenants.apikey",
                    ),
                ),
                (
                    "member",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="tenants.membership",
                    ),
                ),
                (
                    "organization",
                    models.ForeignKey(
                        editable=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="tenants.organization",
                    ),
                ),
                (
                    "stream",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="jobs.stream",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Citation",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveSmallIntegerField()),
                ("document_id", models.UUIDField()),
                ("source", models.TextField()),
                ("page", models.PositiveIntegerField(null=True)),
                (
                    "layer",
                    models.CharField(
                        choices=[
                            ("human_feedback", "Human Feedback"),
                            ("entity", "Entity"),
                            ("text", "Text"),
                        ],
                        default="text",
                        max_length=20,
                    ),
                ),
                ("start", models.PositiveIntegerField()),
                ("end", models.PositiveIntegerField()),
                ("quote", models.TextField()),
                (
                    "answer",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="citations",
                        to="answers.answer",
                    ),
                ),
                (
                    "chunk",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="documents.chunk",
                    ),
                ),
                (
                    "organization",
                    models.ForeignKey(
                        editable=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="tenants.organization",
                    ),
                ),
            ],
            options={
                "ordering": ["number"],
            },
        ),
        migrations.AddIndex(
            model_name="answer",
            index=models.Index(
                fields=["member", "-created_at"], name="answers_ans_member__29e1dc_idx"
            ),
        ),
    ]
