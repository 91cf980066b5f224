from django.db import migrations

from apps.tenants.isolation import isolate


class Migration(migrations.Migration):
    dependencies = [("review", "0001_initial")]
    operations = [isolate("review")]
