"""Takes customers' words, personal data and keys out of the audit events that still hold them."""

from typing import Any

from django.db import migrations

from skills_app.analysis.audit import recorded_name, recorded_side, searched_text

_STEP = 500


def scrub(apps: Any, schema_editor: Any) -> None:
    events, last = apps.get_model("skills_app", "AuditEvent")._base_manager, 0
    while some := list(events.filter(pk__gt=last).order_by("pk")[:_STEP]):
        for event in some:
            kind = event.target_type
            name = recorded_name(kind, event.target_id, event.target_name)
            before, after = recorded_side(kind, event.before), recorded_side(kind, event.after)
            if (name, before, after) != (event.target_name, event.before, event.after):
                text = searched_text(event.actor_name, name, after, before)
                same = events.filter(pk=event.pk)
                same.update(target_name=name, before=before, after=after, text=text)
        last = some[-1].pk


class Migration(migrations.Migration):
    dependencies = [("skills_app", "0015_lasting_deactivation")]
    operations = [migrations.RunPython(scrub, migrations.RunPython.noop)]
