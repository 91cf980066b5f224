from django.db import migrations

from apps.tenants.isolation import isolate

OWN_MEMBERSHIPS = """
CREATE POLICY own ON tenants_membership FOR SELECT
USING (user_id = current_setting('gyojeong.person')::uuid)
"""


class Migration(migrations.Migration):
    dependencies = [("tenants", "0001_initial")]
    operations = [
        isolate("tenants"),
        migrations.RunSQL(OWN_MEMBERSHIPS, "DROP POLICY own ON tenants_membership"),
    ]
