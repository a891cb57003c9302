"""Says whose each stored study is. Until now there was only `main`."""

from typing import Any

from django.db import migrations

_KINDS = ("wording", "ideas", "replay", "tuning")


def give_to_main(apps: Any, schema_editor: Any) -> None:
    studies = apps.get_model("skills_app", "Study").objects.filter(kind__in=_KINDS)
    for pk, options in list(studies.values_list("pk", "options")):
        studies.filter(pk=pk).update(options={"assistant": "main", **options})


class Migration(migrations.Migration):
    dependencies = [("skills_app", "0021_traffic_by_assistant")]
    operations = [migrations.RunPython(give_to_main, migrations.RunPython.noop)]
