"""Remembers that a console has been told how its assistant chooses a skill."""

import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("skills_app", "0023_way_from_traces"),
    ]

    operations = [
        migrations.CreateModel(
            name="WayAnswer",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("created", models.DateTimeField(default=django.utils.timezone.now)),
                ("first_way", models.CharField(blank=True, max_length=10)),
            ],
            options={
                "abstract": False,
            },
        ),
    ]
