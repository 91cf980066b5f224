from django.db import migrations

from apps.tenants.isolation import isolate


class Migration(migrations.Migration):
    dependencies = [("evaluation", "0001_initial")]
    operations = [isolate("evaluation")]
