from django.db import migrations

from apps.tenants.isolation import isolate


class Migration(migrations.Migration):
    dependencies = [("answers", "0001_initial")]
    operations = [isolate("answers")]
