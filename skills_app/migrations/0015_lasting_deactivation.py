"""Ends the ways in of people who are deactivated, and hides more personal data from searches."""

import secrets
from typing import Any

from django.db import migrations, models

from skills_app.models.traces import searched_text

_STEP = 500


def end_ways_in(apps: Any, schema_editor: Any) -> None:
    stamp = secrets.token_hex(8)
    gone = apps.get_model("skills_app", "User").objects.filter(is_active=False)
    gone.update(session_stamp=stamp, link_stamp=stamp)
    apps.get_model("skills_app", "ApiKey").objects.filter(user__in=gone).update(revoked=True)


def index_again(apps: Any, schema_editor: Any) -> None:
    """Or a search for part of a number would tell the digits that a mask now hides."""
    traces, last = apps.get_model("skills_app", "Trace").objects, 0
    rows = traces.order_by("pk").values_list("pk", "exchange", "text")
    while some := list(rows.filter(pk__gt=last)[:_STEP]):
        for pk, exchange, old in some:
            if (new := searched_text(exchange)) != old:
                traces.filter(pk=pk).update(text=new)
        last = some[-1][0]


class Migration(migrations.Migration):
    dependencies = [("skills_app", "0014_erasure")]

    operations = [
        migrations.AddField(
            model_name="user",
            name="session_stamp",
            field=models.CharField(default="", editable=False, max_length=16),
        ),
        migrations.AddField(
            model_name="user",
            name="link_stamp",
            field=models.CharField(default="", editable=False, max_length=16),
        ),
        migrations.RunPython(end_ways_in, migrations.RunPython.noop),
        migrations.RunPython(index_again, migrations.RunPython.noop),
    ]
