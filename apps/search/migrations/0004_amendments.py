import uuid

import django.contrib.postgres.fields
import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models

from apps.tenants.isolation import isolate


class Migration(migrations.Migration):
    dependencies = [
        ("documents", "0003_reader"),
        ("search", "0003_glossary"),
        ("tenants", "0008_holders"),
    ]

    operations = [
        migrations.CreateModel(
            name="StoredAmendment",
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
                    "status",
                    models.CharField(
                        choices=[
                            ("applied", "반영됨"),
                            ("proposed", "확인 필요"),
                            ("dismissed", "반영하지 않음"),
                        ],
                        max_length=20,
                    ),
                ),
                ("decided_at", models.DateTimeField(null=True)),
                ("fingerprint", models.CharField(max_length=64)),
                (
                    "kinds",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.CharField(max_length=40), size=None
                    ),
                ),
                ("subject", models.TextField(blank=True)),
                ("old_layer", models.CharField(max_length=20)),
                ("old_start", models.PositiveIntegerField()),
                ("old_end", models.PositiveIntegerField()),
                ("old_column", models.PositiveSmallIntegerField(null=True)),
                ("old_quote", models.TextField()),
                ("old_value", models.TextField()),
                ("new_layer", models.CharField(max_length=20)),
                ("new_start", models.PositiveIntegerField()),
                ("new_end", models.PositiveIntegerField()),
                ("new_column", models.PositiveSmallIntegerField(null=True)),
                ("new_quote", models.TextField()),
                ("new_value", models.TextField()),
                (
                    "new_chunk",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="documents.chunk",
                    ),
                ),
                (
                    "old_chunk",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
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
                "abstract": False,
            },
        ),
        isolate("search"),
    ]
