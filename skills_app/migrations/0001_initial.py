import django.contrib.auth.models
import django.contrib.auth.validators
import django.core.validators
import django.db.models.deletion
import django.db.models.functions.text
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import skills_app.core.case
import skills_app.core.catalogue
import skills_app.analysis.evaluation.complaint
import skills_app.analysis.evaluation.gate
import skills_app.analysis.evaluation.result
import skills_app.core.finding
import skills_app.core.routing.protocols
import skills_app.core.skill
import skills_app.core.trace
import skills_app.formats.otlp.pieces
import skills_app.models.base


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("auth", "0012_alter_user_first_name_max_length"),
    ]

    operations = [
        migrations.CreateModel(
            name="Agent",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(blank=True, max_length=200, unique=True)),
                ("last_seen", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "gap",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("content", "Content"),
                            ("tools", "Tools"),
                            ("attributes", "Attributes"),
                        ],
                        max_length=10,
                    ),
                ),
            ],
            options={
                "ordering": ["-last_seen"],
            },
        ),
        migrations.CreateModel(
            name="Endpoint",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.SlugField(unique=True, verbose_name="name")),
                ("base_url", models.CharField(max_length=500, verbose_name="address")),
                (
                    "key_variable",
                    models.CharField(blank=True, max_length=100, verbose_name="key variable"),
                ),
                (
                    "timeout",
                    models.PositiveIntegerField(
                        default=60,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(600),
                        ],
                        verbose_name="seconds to wait",
                    ),
                ),
                (
                    "retries",
                    models.PositiveIntegerField(
                        default=2,
                        validators=[django.core.validators.MaxValueValidator(10)],
                        verbose_name="retries",
                    ),
                ),
                (
                    "concurrency",
                    models.PositiveIntegerField(
                        default=8,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(64),
                        ],
                        verbose_name="requests at a time",
                    ),
                ),
                ("model", models.CharField(max_length=200, verbose_name="model")),
                (
                    "style",
                    models.CharField(
                        choices=[
                            ("tools", "Function calling"),
                            ("json", "Structured answer, with a reason and a confidence"),
                        ],
                        default="tools",
                        max_length=5,
                        verbose_name="style",
                    ),
                ),
                (
                    "request_fields",
                    models.JSONField(blank=True, default=dict, verbose_name="extra request fields"),
                ),
            ],
            options={
                "ordering": ["name"],
            },
        ),
        migrations.CreateModel(
            name="ModelReply",
            fields=[
                ("key", models.CharField(max_length=100, primary_key=True, serialize=False)),
                (
                    "reply",
                    skills_app.models.base.RecordField(skills_app.core.routing.protocols.Reply),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Snapshot",
            fields=[
                ("created", models.DateTimeField(default=django.utils.timezone.now)),
                ("key", models.CharField(max_length=71, primary_key=True, serialize=False)),
                (
                    "catalogue",
                    skills_app.models.base.RecordField(skills_app.core.catalogue.Catalogue),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="User",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("password", models.CharField(max_length=128, verbose_name="password")),
                (
                    "last_login",
                    models.DateTimeField(blank=True, null=True, verbose_name="last login"),
                ),
                (
                    "is_superuser",
                    models.BooleanField(
                        default=False,
                        help_text="Designates that this user has all permissions without explicitly assigning them.",
                        verbose_name="superuser status",
                    ),
                ),
                (
                    "username",
                    models.CharField(
                        error_messages={"unique": "A user with that username already exists."},
                        help_text="Required. 150 characters or fewer. Letters, digits and @/./+/-/_ only.",
                        max_length=150,
                        unique=True,
                        validators=[django.contrib.auth.validators.UnicodeUsernameValidator()],
                        verbose_name="username",
                    ),
                ),
                (
                    "email",
                    models.EmailField(blank=True, max_length=254, verbose_name="email address"),
                ),
                (
                    "is_staff",
                    models.BooleanField(
                        default=False,
                        help_text="Designates whether the user can log into this admin site.",
                        verbose_name="staff status",
                    ),
                ),
                (
                    "is_active",
                    models.BooleanField(
                        default=True,
                        help_text="Designates whether this user should be treated as active. Unselect this instead of deleting accounts.",
                        verbose_name="active",
                    ),
                ),
                (
                    "date_joined",
                    models.DateTimeField(
                        default=django.utils.timezone.now, verbose_name="date joined"
                    ),
                ),
                ("name", models.CharField(blank=True, max_length=150, verbose_name="name")),
                ("is_support", models.BooleanField(default=False, verbose_name="support staff")),
                (
                    "may_reveal",
                    models.BooleanField(default=False, verbose_name="may reveal personal data"),
                ),
                (
                    "groups",
                    models.ManyToManyField(
                        blank=True,
                        help_text="The groups this user belongs to. A user will get all permissions granted to each of their groups.",
                        related_name="user_set",
                        related_query_name="user",
                        to="auth.group",
                        verbose_name="groups",
                    ),
                ),
                (
                    "user_permissions",
                    models.ManyToManyField(
                        blank=True,
                        help_text="Specific permissions for this user.",
                        related_name="user_set",
                        related_query_name="user",
                        to="auth.permission",
                        verbose_name="user permissions",
                    ),
                ),
            ],
            options={
                "verbose_name": "user",
                "verbose_name_plural": "users",
                "abstract": False,
            },
            managers=[
                ("objects", django.contrib.auth.models.UserManager()),
            ],
        ),
        migrations.CreateModel(
            name="ApiKey",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=200, verbose_name="name")),
                ("hashed", models.CharField(max_length=64, unique=True)),
                ("hint", models.CharField(max_length=12)),
                ("scopes", models.JSONField()),
                ("revoked", models.BooleanField(default=False)),
                ("created", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "user",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "ordering": ["revoked", "-id"],
            },
        ),
        migrations.CreateModel(
            name="Change",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("title", models.TextField()),
                ("note", models.TextField(blank=True)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("draft", "Draft"),
                            ("review", "In review"),
                            ("published", "Published"),
                            ("discarded", "Discarded"),
                        ],
                        default="draft",
                        max_length=10,
                    ),
                ),
                (
                    "router",
                    skills_app.models.base.RecordField(
                        skills_app.core.catalogue.RouterEdit, null=True
                    ),
                ),
                ("created", models.DateTimeField(default=django.utils.timezone.now)),
                ("updated", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "author",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "contributors",
                    models.ManyToManyField(related_name="changes", to=settings.AUTH_USER_MODEL),
                ),
            ],
            options={
                "ordering": ["-updated", "-id"],
            },
        ),
        migrations.CreateModel(
            name="Console",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "one_person",
                    models.BooleanField(
                        default=False, verbose_name="let people approve their own changes"
                    ),
                ),
                (
                    "retention_days",
                    models.PositiveIntegerField(
                        blank=True,
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(36500),
                        ],
                        verbose_name="days to keep conversations",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.CheckConstraint(condition=models.Q(("id", 1)), name="one_console")
                ],
            },
        ),
        migrations.CreateModel(
            name="EvalCase",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("case", skills_app.models.base.RecordField(skills_app.core.case.Case)),
                ("message", models.TextField()),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("typical", "Typical"),
                            ("negative", "Negative"),
                            ("boundary", "Boundary"),
                            ("multi-intent", "Several requests"),
                        ],
                        max_length=12,
                    ),
                ),
                ("must_pass", models.BooleanField()),
                ("ask_back", models.BooleanField()),
                ("key", models.CharField(db_index=True, max_length=71)),
                ("digest", models.CharField(max_length=71)),
                ("generated", models.BooleanField(default=False)),
                ("retired", models.BooleanField(default=False)),
                ("created", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "author",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Owner",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=200, verbose_name="name")),
            ],
            options={
                "ordering": ["name"],
                "constraints": [
                    models.UniqueConstraint(
                        django.db.models.functions.text.Lower("name"),
                        name="owner_name_unique",
                        violation_error_message="There is a team with this name already.",
                    ),
                    models.CheckConstraint(
                        condition=models.Q(("name", ""), _negated=True), name="owner_has_name"
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="PermissionLevel",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.SlugField(unique=True)),
                ("name", models.CharField(blank=True, max_length=100, verbose_name="name")),
                ("rank", models.IntegerField(verbose_name="rank")),
                ("approvals", models.PositiveSmallIntegerField(verbose_name="approvals needed")),
                ("confirm", models.BooleanField(verbose_name="the customer must confirm")),
                ("allow_guesses", models.BooleanField(verbose_name="the model may guess details")),
            ],
            options={
                "ordering": ["rank", "key"],
                "constraints": [
                    models.CheckConstraint(
                        condition=models.Q(("approvals__gte", 1)), name="level_needs_an_approval"
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="RecentSpan",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("link", models.CharField(max_length=200)),
                ("key", models.CharField(max_length=49)),
                (
                    "received",
                    models.DateTimeField(db_index=True, default=django.utils.timezone.now),
                ),
                ("piece", skills_app.models.base.RecordField(skills_app.formats.otlp.pieces.Piece)),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("link", "key"), name="recent_span_once")
                ],
            },
        ),
        migrations.CreateModel(
            name="Release",
            fields=[
                ("created", models.DateTimeField(default=django.utils.timezone.now)),
                ("number", models.PositiveIntegerField(primary_key=True, serialize=False)),
                ("yaml", models.BinaryField()),
                ("etag", models.CharField(max_length=64)),
                ("title", models.TextField()),
                ("one_person", models.BooleanField()),
                (
                    "author",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "snapshot",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="skills_app.snapshot",
                    ),
                ),
            ],
            options={
                "ordering": ["-number"],
            },
        ),
        migrations.CreateModel(
            name="EvalRun",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("queued", "Waiting to start"),
                            ("running", "Running"),
                            ("finished", "Finished"),
                            ("cancelled", "Cancelled"),
                            ("failed", "Could not finish"),
                        ],
                        default="queued",
                        max_length=10,
                    ),
                ),
                ("lease", models.UUIDField(null=True)),
                ("lease_ends", models.DateTimeField(default=django.utils.timezone.now)),
                ("total", models.PositiveIntegerField(default=0)),
                ("done", models.PositiveIntegerField(default=0)),
                (
                    "failure",
                    skills_app.models.base.RecordField(skills_app.core.finding.Finding, null=True),
                ),
                ("created", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "fingerprint",
                    skills_app.models.base.RecordField(skills_app.analysis.evaluation.gate.Fingerprint),
                ),
                (
                    "summary",
                    skills_app.models.base.RecordField(
                        skills_app.analysis.evaluation.result.Summary, null=True
                    ),
                ),
                (
                    "actor",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "change",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="runs",
                        to="skills_app.change",
                    ),
                ),
                (
                    "release",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="skills_app.release",
                    ),
                ),
                (
                    "arm_a",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="skills_app.snapshot",
                    ),
                ),
                (
                    "arm_b",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="skills_app.snapshot",
                    ),
                ),
            ],
            options={
                "ordering": ["-id"],
            },
        ),
        migrations.AddField(
            model_name="change",
            name="release",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="changes",
                to="skills_app.release",
            ),
        ),
        migrations.CreateModel(
            name="Review",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("created", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "verdict",
                    models.CharField(
                        choices=[
                            ("approve", "Approved"),
                            ("send-back", "Asked for changes"),
                            ("comment", "Commented"),
                        ],
                        max_length=10,
                    ),
                ),
                ("comment", models.TextField(blank=True)),
                ("change_digest", models.CharField(max_length=71)),
                ("accepted", models.ManyToManyField(related_name="+", to="skills_app.evalcase")),
                (
                    "author",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "change",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="reviews",
                        to="skills_app.change",
                    ),
                ),
                (
                    "run",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="skills_app.evalrun",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Skill",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=64, unique=True)),
                ("title", models.TextField(blank=True)),
                (
                    "owner",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="skills",
                        to="skills_app.owner",
                    ),
                ),
            ],
            options={
                "ordering": ["name"],
            },
        ),
        migrations.AddField(
            model_name="evalcase",
            name="skills",
            field=models.ManyToManyField(related_name="cases", to="skills_app.skill"),
        ),
        migrations.CreateModel(
            name="DismissedOverlap",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "author",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "first",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="skills_app.skill",
                    ),
                ),
                (
                    "second",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="skills_app.skill",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Alert",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "before",
                    skills_app.models.base.RecordField(skills_app.analysis.evaluation.result.Rate),
                ),
                (
                    "after",
                    skills_app.models.base.RecordField(skills_app.analysis.evaluation.result.Rate),
                ),
                ("dismissed", models.BooleanField(default=False)),
                ("created", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "previous",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="skills_app.release",
                    ),
                ),
                (
                    "release",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="skills_app.release",
                    ),
                ),
                (
                    "skill",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="alerts",
                        to="skills_app.skill",
                    ),
                ),
            ],
            options={
                "ordering": ["-id"],
            },
        ),
        migrations.CreateModel(
            name="Study",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("queued", "Waiting to start"),
                            ("running", "Running"),
                            ("finished", "Finished"),
                            ("cancelled", "Cancelled"),
                            ("failed", "Could not finish"),
                        ],
                        default="queued",
                        max_length=10,
                    ),
                ),
                ("lease", models.UUIDField(null=True)),
                ("lease_ends", models.DateTimeField(default=django.utils.timezone.now)),
                ("total", models.PositiveIntegerField(default=0)),
                ("done", models.PositiveIntegerField(default=0)),
                (
                    "failure",
                    skills_app.models.base.RecordField(skills_app.core.finding.Finding, null=True),
                ),
                ("created", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("wording", "Wording"),
                            ("ideas", "Ideas"),
                            ("replay", "Replay"),
                            ("tuning", "Tuning"),
                            ("sentences", "Sentences"),
("reports", "Reports"),
                        ],
                        max_length=10,
                    ),
                ),
                ("subject", models.CharField(blank=True, max_length=120)),
                ("options", models.JSONField(default=dict)),
                ("result", models.TextField(blank=True)),
                (
                    "actor",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "change",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="studies",
                        to="skills_app.change",
                    ),
                ),
                (
                    "skill",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="studies",
                        to="skills_app.skill",
                    ),
                ),
            ],
            options={
                "ordering": ["-id"],
            },
        ),
        migrations.CreateModel(
            name="Trace",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.CharField(max_length=200, unique=True)),
                (
                    "source",
                    models.CharField(
                        choices=[
                            ("runtime", "Sent by an assistant"),
                            ("route", "Routed by the console"),
                            ("playground", "Playground"),
                            ("sample", "Sample"),
                        ],
                        max_length=10,
                    ),
                ),
                ("time", models.DateTimeField(default=django.utils.timezone.now)),
                ("conversation_id", models.CharField(blank=True, db_index=True, max_length=200)),
                ("user_id", models.CharField(blank=True, db_index=True, max_length=200)),
                ("agent", models.CharField(blank=True, max_length=200)),
                ("release_number", models.PositiveIntegerField(null=True)),
                ("exchange", skills_app.models.base.RecordField(skills_app.core.trace.Exchange)),
                ("text", models.TextField()),
                ("skill", models.CharField(max_length=200)),
                ("outcome", models.CharField(max_length=7)),
                ("has_guess", models.BooleanField()),
                ("has_invalid", models.BooleanField()),
                ("has_drift", models.BooleanField()),
                ("succeeded", models.BooleanField(null=True)),
                ("run_ms", models.FloatField(null=True)),
                ("completed", models.BooleanField(null=True)),
                (
                    "author",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "change",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="skills_app.change",
                    ),
                ),
                (
                    "copy_of",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="skills_app.trace",
                    ),
                ),
                (
                    "snapshot",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="skills_app.snapshot",
                    ),
                ),
            ],
            options={
                "ordering": ["-time", "-id"],
            },
        ),
        migrations.CreateModel(
            name="Report",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("chosen", models.CharField(max_length=200)),
("wrong_details", skills_app.models.base.RecordField(skills_app.analysis.evaluation.complaint.WrongDetails, null=True)),
("release_number", models.PositiveIntegerField(null=True)),
                ("comment", models.TextField(blank=True)),
                ("created", models.DateTimeField(default=django.utils.timezone.now)),
                ("dismissal", models.TextField(blank=True)),
                (
                    "author",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "case",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="reports",
                        to="skills_app.evalcase",
                    ),
                ),
                ("owners", models.ManyToManyField(related_name="reports", to="skills_app.owner")),
                ("passes_on", models.ManyToManyField(related_name="+", to="skills_app.release")),
                (
                    "trace",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="report",
                        to="skills_app.trace",
                    ),
                ),
            ],
            options={
                "ordering": ["-id"],
            },
        ),
        migrations.AddField(
            model_name="evalcase",
            name="source",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="cases",
                to="skills_app.trace",
            ),
        ),
        migrations.CreateModel(
            name="Upload",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("created", models.DateTimeField(default=django.utils.timezone.now)),
                ("skills", models.BinaryField(null=True)),
                ("cases", models.BinaryField(null=True)),
                ("cases_name", models.TextField(blank=True)),
                ("layout", models.JSONField(null=True)),
                (
                    "author",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "owner",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="skills_app.owner",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Version",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("created", models.DateTimeField(default=django.utils.timezone.now)),
                ("number", models.TextField()),
                (
                    "definition",
                    skills_app.models.base.RecordField(skills_app.core.skill.Definition),
                ),
                ("digest", models.CharField(max_length=71)),
                ("note", models.TextField(blank=True)),
                (
                    "author",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "change",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="versions",
                        to="skills_app.change",
                    ),
                ),
                (
                    "level",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="skills_app.permissionlevel",
                    ),
                ),
                (
                    "skill",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="versions",
                        to="skills_app.skill",
                    ),
                ),
            ],
            options={
                "ordering": ["-id"],
            },
        ),
        migrations.CreateModel(
            name="ReleaseEntry",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("created", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "release",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="entries",
                        to="skills_app.release",
                    ),
                ),
                (
                    "skill",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="entries",
                        to="skills_app.skill",
                    ),
                ),
                (
                    "version",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="entries",
                        to="skills_app.version",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Draft",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "definition",
                    skills_app.models.base.RecordField(skills_app.core.skill.Definition, null=True),
                ),
                ("wanted_number", models.TextField(blank=True)),
                (
                    "change",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="drafts",
                        to="skills_app.change",
                    ),
                ),
                (
                    "skill",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="drafts",
                        to="skills_app.skill",
                    ),
                ),
                (
                    "base",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="skills_app.version",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="AuditEvent",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("created", models.DateTimeField(default=django.utils.timezone.now)),
                ("verb", models.CharField(max_length=40)),
                ("target_type", models.CharField(max_length=40)),
                ("target_id", models.CharField(max_length=100)),
                ("actor_name", models.TextField()),
                ("target_name", models.TextField()),
                ("before", models.JSONField(null=True)),
                ("after", models.JSONField(null=True)),
                (
                    "actor",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "ordering": ["-id"],
                "indexes": [
                    models.Index(
                        fields=["target_type", "target_id"], name="skills_app__target__934c4c_idx"
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="CaseEdit",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("before", skills_app.models.base.RecordField(skills_app.core.case.Case)),
                ("after", skills_app.models.base.RecordField(skills_app.core.case.Case, null=True)),
                (
                    "change",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="case_edits",
                        to="skills_app.change",
                    ),
                ),
                (
                    "target",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="edits",
                        to="skills_app.evalcase",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
                "constraints": [
                    models.UniqueConstraint(fields=("change", "target"), name="one_edit_per_case")
                ],
            },
        ),
        migrations.CreateModel(
            name="EvalResult",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("created", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "result",
                    skills_app.models.base.RecordField(
                        skills_app.analysis.evaluation.result.CaseResult
                    ),
                ),
                ("movement", models.CharField(max_length=12)),
                ("must_pass", models.BooleanField()),
                ("unstable", models.BooleanField()),
                ("repeats_example", models.BooleanField()),
                ("details_worse", models.BooleanField()),
                ("skill_a", models.CharField(max_length=64)),
                ("skill_b", models.CharField(max_length=64)),
                (
                    "case",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="results",
                        to="skills_app.evalcase",
                    ),
                ),
                (
                    "run",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="results",
                        to="skills_app.evalrun",
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(fields=["run", "movement"], name="skills_app__run_id_03dd5a_idx")
                ],
                "constraints": [
                    models.UniqueConstraint(fields=("run", "case"), name="one_result_per_case")
                ],
            },
        ),
        migrations.CreateModel(
            name="Membership",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "role",
                    models.CharField(
                        choices=[("editor", "Editor"), ("reviewer", "Reviewer")], max_length=10
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="memberships",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "owner",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="memberships",
                        to="skills_app.owner",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        fields=("owner", "user", "role"), name="membership_unique"
                    ),
                    models.CheckConstraint(
                        condition=models.Q(("role__in", ["editor", "reviewer"])),
                        name="membership_role",
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="Deployment",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("created", models.DateTimeField(default=django.utils.timezone.now)),
                ("share", models.PositiveSmallIntegerField(default=0)),
                ("is_rollback", models.BooleanField(default=False)),
                ("reason", models.TextField(blank=True)),
                (
                    "actor",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "canary",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="trials",
                        to="skills_app.release",
                    ),
                ),
                (
                    "release",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="deployments",
                        to="skills_app.release",
                    ),
                ),
            ],
            options={
                "ordering": ["-id"],
                "constraints": [
                    models.CheckConstraint(
                        condition=models.Q(
                            ("is_rollback", False),
                            models.Q(("reason", ""), _negated=True),
                            _connector="OR",
                        ),
                        name="rollback_has_a_reason",
                    ),
                    models.CheckConstraint(
                        condition=models.Q(
                            models.Q(("canary__isnull", True), ("share", 0)),
                            models.Q(("canary__isnull", False), ("share__range", (1, 99))),
                            _connector="OR",
                        ),
                        name="canary_has_a_share",
                    ),
                ],
            },
        ),
        migrations.AddConstraint(
            model_name="change",
            constraint=models.CheckConstraint(
                condition=models.Q(("state__in", ["draft", "review", "published", "discarded"])),
                name="change_state",
            ),
        ),
        migrations.AddConstraint(
            model_name="change",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    models.Q(("release__isnull", False), ("state", "published")),
                    models.Q(
                        models.Q(("state", "published"), _negated=True), ("release__isnull", True)
                    ),
                    _connector="OR",
                ),
                name="change_has_a_release_once_published",
            ),
        ),
        migrations.AddConstraint(
            model_name="review",
            constraint=models.CheckConstraint(
                condition=models.Q(("verdict__in", ["approve", "send-back", "comment"])),
                name="review_verdict",
            ),
        ),
        migrations.AddConstraint(
            model_name="review",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    models.Q(("run__isnull", False), ("verdict", "approve")),
                    models.Q(
                        models.Q(("verdict", "approve"), _negated=True),
                        models.Q(("comment", ""), _negated=True),
                    ),
                    _connector="OR",
                ),
                name="review_has_a_run_or_a_reason",
            ),
        ),
        migrations.AddConstraint(
            model_name="skill",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    ("name__regex", "^[a-zA-Z0-9_-]{1,64}$"),
                    models.Q(("name", "none"), _negated=True),
                ),
                name="skill_name_is_a_tool_name",
            ),
        ),
        migrations.AddConstraint(
            model_name="dismissedoverlap",
            constraint=models.UniqueConstraint(fields=("first", "second"), name="dismissed_once"),
        ),
        migrations.AddConstraint(
            model_name="alert",
            constraint=models.UniqueConstraint(
                fields=("skill", "release"), name="one_alert_per_release"
            ),
        ),
        migrations.AddConstraint(
            model_name="evalrun",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    ("state__in", ["queued", "running", "finished", "cancelled", "failed"])
                ),
                name="run_state",
            ),
        ),
        migrations.AddConstraint(
            model_name="evalrun",
            constraint=models.UniqueConstraint(
                condition=models.Q(("state__in", ("queued", "running"))),
                fields=("change",),
                name="one_run_at_a_time",
            ),
        ),
        migrations.AddConstraint(
            model_name="evalrun",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    models.Q(("state", "finished"), _negated=True),
                    models.Q(("done", models.F("total")), ("summary__isnull", False)),
                    _connector="OR",
                ),
                name="finished_run_is_whole",
            ),
        ),
        migrations.AddConstraint(
            model_name="study",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    ("state__in", ["queued", "running", "finished", "cancelled", "failed"])
                ),
                name="study_state",
            ),
        ),
        migrations.AddIndex(
            model_name="trace",
            index=models.Index(fields=["time"], name="skills_app__time_b1a980_idx"),
        ),
        migrations.AddIndex(
            model_name="trace",
            index=models.Index(fields=["skill", "time"], name="skills_app__skill_2d4edf_idx"),
        ),
        migrations.AddConstraint(
            model_name="trace",
            constraint=models.CheckConstraint(
                condition=models.Q(("source__in", ["runtime", "route", "playground", "sample"])),
                name="trace_source",
            ),
        ),
        migrations.AddConstraint(
            model_name="evalcase",
            constraint=models.UniqueConstraint(
                condition=models.Q(("retired", False)), fields=("digest",), name="case_counted_once"
            ),
        ),
        migrations.AddConstraint(
            model_name="evalcase",
            constraint=models.CheckConstraint(
                condition=models.Q(("message", ""), _negated=True), name="case_has_message"
            ),
        ),
        migrations.AddConstraint(
            model_name="version",
            constraint=models.UniqueConstraint(
                fields=("skill", "number"), name="version_number_used_once"
            ),
        ),
        migrations.AddConstraint(
            model_name="releaseentry",
            constraint=models.UniqueConstraint(
                fields=("release", "skill"), name="one_version_per_skill"
            ),
        ),
        migrations.AddConstraint(
            model_name="draft",
            constraint=models.UniqueConstraint(
                fields=("change", "skill"), name="one_draft_per_skill"
            ),
        ),
        migrations.AddConstraint(
            model_name="draft",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    ("definition__isnull", False), ("base__isnull", False), _connector="OR"
                ),
                name="only_a_live_skill_is_retired",
            ),
        ),
    ]
