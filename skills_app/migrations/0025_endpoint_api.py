from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("skills_app", "0024_way_answer"),
    ]

    operations = [
        migrations.AddField(
            model_name="endpoint",
            name="api",
            field=models.CharField(
                choices=[("chat", "Chat completions"), ("responses", "Responses")],
                default="chat",
                max_length=9,
                verbose_name="API",
            ),
        ),
    ]
