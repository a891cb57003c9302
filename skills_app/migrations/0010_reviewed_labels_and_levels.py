"""Titles, hand-overs and the rules of levels become parts of a change."""

import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("skills_app", "0009_pending_cases"),
    ]

    operations = [
        migrations.CreateModel(
            name="LabelEdit",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("title", models.TextField(blank=True)),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="LevelEdit",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("rules", models.JSONField()),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.RemoveConstraint(
            model_name="review",
            name="review_has_a_run_or_a_reason",
        ),
        migrations.AddField(
            model_name="change",
            name="approvals",
            field=models.ManyToManyField(related_name="+", to="skills_app.review"),
        ),
        migrations.AddField(
            model_name="change",
            name="made_release",
            field=models.BooleanField(default=False),
        ),
        migrations.AddConstraint(
            model_name="review",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    ("verdict", "approve"),
                    models.Q(("comment", ""), _negated=True),
                    _connector="OR",
                ),
                name="review_approves_or_has_a_reason",
            ),
        ),
        migrations.AddField(
            model_name="labeledit",
            name="change",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="label_edits",
                to="skills_app.change",
            ),
        ),
        migrations.AddField(
            model_name="labeledit",
            name="owner",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="skills_app.owner",
            ),
        ),
        migrations.AddField(
            model_name="labeledit",
            name="skill",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT,
                related_name="label_edits",
                to="skills_app.skill",
            ),
        ),
        migrations.AddField(
            model_name="leveledit",
            name="change",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="level_edits",
                to="skills_app.change",
            ),
        ),
        migrations.AddField(
            model_name="leveledit",
            name="level",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="edits",
                to="skills_app.permissionlevel",
            ),
        ),
        migrations.AddConstraint(
            model_name="labeledit",
            constraint=models.UniqueConstraint(
                fields=("change", "skill"), name="one_label_edit_per_skill"
            ),
        ),
        migrations.AddConstraint(
            model_name="leveledit",
            constraint=models.UniqueConstraint(
                fields=("change", "level"), name="one_edit_per_level"
            ),
        ),
    ]
