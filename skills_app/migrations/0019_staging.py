"""Lets one open change be on staging."""

from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("skills_app", "0018_assistants"),
    ]

    operations = [
        migrations.AddField(
            model_name="change",
            name="is_staged",
            field=models.BooleanField(default=False),
        ),
        migrations.AddConstraint(
            model_name="change",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    ("is_staged", False), ("state__in", ("draft", "review")), _connector="OR"
                ),
                name="staged_change_is_open",
            ),
        ),
        migrations.AddConstraint(
            model_name="change",
            constraint=models.UniqueConstraint(
                condition=models.Q(("is_staged", True)),
                fields=("is_staged",),
                name="one_staged_change",
            ),
        ),
    ]
