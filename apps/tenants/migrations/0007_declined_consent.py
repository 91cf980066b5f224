from django.db import migrations, models

# Only a guardian could end a request that had not been answered.
MARK_REFUSALS = """
UPDATE tenants_consent SET is_declined = true WHERE given_at IS NULL AND withdrawn_at IS NOT NULL
"""


class Migration(migrations.Migration):
    dependencies = [
        ("tenants", "0006_submissions"),
    ]

    operations = [
        migrations.AddField(
            model_name="consent",
            name="is_declined",
            field=models.BooleanField(default=False),
        ),
        migrations.RunSQL(MARK_REFUSALS, migrations.RunSQL.noop),
    ]
