from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("skills_app", "0012_stored_secrets")]

    operations = [
        migrations.AddField(
            model_name="upload", name="encoding", field=models.TextField(blank=True, default="")
        ),
    ]
