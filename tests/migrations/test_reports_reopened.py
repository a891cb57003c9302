from importlib import import_module

from django.apps import apps
from django.db import connection

from skills_app.actions.traffic.reports import report_trace
from skills_app.models import Report, Trace
from tests.support.cast import shop, support  # noqa: F401
from tests.support.traffic import routed, sent

upgrade = import_module("skills_app.migrations.0021_traffic_by_assistant")


def test_a_fix_with_no_failing_test_behind_it_is_taken_back(support):
    routed("Was it scanned by the courier?")
    sent("Where is parcel A-1042?", "refund_status")
    for trace in Trace.objects.all():
        report_trace(trace, skill="track_parcel", actor=support.user).passes_on.add(1)
    upgrade.reopen_unproven(apps, connection.schema_editor())
    assert Report.objects.filter(passes_on=1).get().trace.source == "route"
