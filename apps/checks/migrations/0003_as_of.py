from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("checks", "0002_isolation")]

    operations = [migrations.AddField("verification", "as_of", models.DateField(null=True))]
