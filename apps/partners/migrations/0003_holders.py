import django.db.models.deletion
from django.db import migrations, models

from apps.tenants.isolation import isolate


class Migration(migrations.Migration):
    dependencies = [
        ("partners", "0002_isolation"),
        ("tenants", "0008_holders"),
    ]

    operations = [
        migrations.AddField(
            model_name="webhook",
            name="holder",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="tenants.membership",
            ),
        ),
        isolate("partners"),
    ]
