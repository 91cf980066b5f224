import uuid

import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models

import apps.operations.models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("tenants", "0002_isolation"),
    ]

    operations = [
        migrations.CreateModel(
            name="Export",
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
                            ("queued", "만드는 중"),
                            ("ready", "준비됨"),
                            ("failed", "만들지 못함"),
                        ],
                        default="queued",
                        max_length=20,
                    ),
                ),
                (
                    "file",
                    models.FileField(blank=True, upload_to=apps.operations.models._stored_name),
                ),
                ("size", models.PositiveBigIntegerField(default=0)),
                ("is_sensitive", models.BooleanField(default=False)),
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
                "ordering": ["-created_at"],
            },
        ),
    ]
