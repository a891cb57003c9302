"""`main` takes the tool list if its latest traces show that its own model chooses."""

from typing import Any

from django.db import migrations

from skills_app.analysis.agreement import chose_for_itself, way_shown
from skills_app.core.record import digest

_LATEST = 200


def set_way(apps: Any, schema_editor: Any) -> None:
    def rows(name: str) -> Any:
        return apps.get_model("skills_app", name).objects

    traces = rows("Trace").filter(source__in=["runtime", "route"]).order_by("-time", "-id")
    latest = traces.values_list("exchange", "source")[:_LATEST]
    if way_shown([chose_for_itself(*each) for each in latest]) != "tools":
        return
    # Every release, so that a rollback does not change the way. Their bytes stay as they are.
    for number, roster in list(rows("Release").values_list("number", "roster")):
        main, *others = roster.assistants
        if main.way == "tools":
            continue
        roster = roster.replace(assistants=(main.replace(way="tools"), *others))
        rows("Release").filter(number=number).update(roster=roster)
        old = rows("ReleaseFile").get(release=number, assistant="main").snapshot
        catalogue = old.catalogue.replace(way="tools")
        if (key := digest(catalogue.data())) != old.key:
            rows("Snapshot").get_or_create(key=key, defaults={"catalogue": catalogue})
            for name in ("Release", "ReleaseFile", "Trace", "Tally"):
                rows(name).filter(snapshot=old.key).update(snapshot=key)


class Migration(migrations.Migration):
    dependencies = [("skills_app", "0022_studies_by_assistant")]
    operations = [migrations.RunPython(set_way, migrations.RunPython.noop)]
