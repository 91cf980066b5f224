import uuid

import django.utils.timezone
from django.db import migrations, models

# No job sends invitations now. One that was still waiting shows as not sent, and can be sent again.
END_INVITATION_JOBS = "DELETE FROM jobs_job WHERE kind = 'tenants.send_invitations'"


class Migration(migrations.Migration):
    dependencies = [
        ("jobs", "0002_isolation"),
        ("tenants", "0004_account_labels"),
    ]

    operations = [
        migrations.CreateModel(
            name="Letter",
            fields=[
                (
                    "id",
                    models.UUIDField(
                        default=uuid.uuid4, editable=False, primary_key=True, serialize=False
                    ),
                ),
                ("sender_id", models.UUIDField(null=True)),
                ("about", models.UUIDField(db_index=True, null=True)),
                ("to", models.CharField(blank=True, max_length=254, verbose_name="이메일")),
                ("subject", models.TextField(blank=True, verbose_name="제목")),
                ("sealed_body", models.TextField(blank=True)),
                ("is_bulk", models.BooleanField(default=False)),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("waiting", "메일을 보내는 중"),
                            ("retrying", "아직 보내지 못해 다시 시도하는 중"),
                            ("sent", "메일 보냄"),
                            ("failed", "메일을 보내지 못함"),
                        ],
                        default="waiting",
                        max_length=20,
                        verbose_name="상태",
                    ),
                ),
                (
                    "problem",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("refused", "메일 서버가 이 주소나 내용을 거절했습니다."),
                            (
                                "server",
                                "메일 서버에 연결하지 못했거나, 서버가 지금은 받지 않습니다.",
                            ),
                            ("no_server", "운영자가 메일 서버를 설정하지 않았습니다."),
                            ("unreadable", "서비스의 비밀 키가 바뀌어 메일을 열 수 없습니다."),
                        ],
                        max_length=20,
                        verbose_name="까닭",
                    ),
                ),
                ("tries", models.PositiveSmallIntegerField(default=0)),
                (
                    "due_at",
                    models.DateTimeField(
                        db_index=True, default=django.utils.timezone.now, null=True
                    ),
                ),
                ("useless_after", models.DateTimeField(null=True)),
                (
                    "created_at",
                    models.DateTimeField(
                        db_index=True, default=django.utils.timezone.now, verbose_name="만든 때"
                    ),
                ),
            ],
            options={
                "verbose_name": "보내지 못한 메일",
                "verbose_name_plural": "보내지 못한 메일",
                "indexes": [
                    models.Index(
                        fields=["status", "sender_id"], name="tenants_let_status_2eb987_idx"
                    )
                ],
            },
        ),
        migrations.RunSQL(END_INVITATION_JOBS, migrations.RunSQL.noop),
    ]
