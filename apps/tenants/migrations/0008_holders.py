import django.db.models.deletion
from django.db import migrations, models

from apps.tenants.isolation import isolate


class Migration(migrations.Migration):
    dependencies = [
        ("tenants", "0007_declined_consent"),
    ]

    operations = [
        migrations.AddField(
            model_name="apikey",
            name="holder",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="tenants.membership",
            ),
        ),
        migrations.AddField(
            model_name="apikey",
            name="previous_holder",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="tenants.membership",
            ),
        ),
        isolate("tenants"),
    ]
