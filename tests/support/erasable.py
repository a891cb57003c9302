"""A customer whose words, and whose ids, can be looked for after an erasure."""

from datetime import timedelta

from django.utils import timezone

from skills_app.actions.traffic.reports import report_trace
from skills_app.models import Console, Trace
from skills_app.tasks import sweep
from tests.support.caller import said
from tests.support.traffic import sent

# No detection would take these for personal data, so only erasing can remove them.
WORD, CUSTOMER, TALK = "quokka", "customer-wombat", "talk-numbat"
LATE = f"The refund is late and missing, {WORD}"


def trace(*turns, **fields):
    messages = [{"role": "system", "content": f"Be kind to the {WORD}."}, *said(*turns)]
    sent("", messages=messages, **fields)
    return Trace.objects.latest("pk")


def reported(actor, text=LATE, **fields):
    return report_trace(trace(text, **fields), skill="refund_status", actor=actor)


def expire(days=30):
    Console.objects.update(retention_days=days)
    sweep()


def ago(days):
    return timezone.now() - timedelta(days)
