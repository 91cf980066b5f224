from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("documents", "0002_isolation")]

    operations = [
        migrations.AddField(
            model_name="version",
            name="reader",
            field=models.PositiveSmallIntegerField(default=0),
        )
    ]
