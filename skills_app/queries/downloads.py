"""The files that both the pages and the API offer. None follows the reader's language."""

from collections.abc import Callable, Iterable, Sequence
from itertools import chain, tee

from django.db.models import QuerySet
from django.http import HttpResponse
from django.utils import timezone, translation
from django.utils.http import content_disposition_header

from skills_app.analysis.masking.exchanges import masked
from skills_app.formats.cases.write import case_rows, result_rows, step_cells
from skills_app.formats.tables_out import CONTENT_TYPES, cut_to_fit, write_table
from skills_app.formats.traces import trace_rows
from skills_app.models import AuditEvent, EvalCase, EvalRun, Trace, User
from skills_app.queries.access import readable
from skills_app.queries.ids import shown_id
from skills_app.queries.runs import find_results
from skills_app.queries.starters import template_cases

MOST_DOWNLOADED = 10_000

Rows = Iterable[Sequence[str]]


def download(name: str, content_type: str, content: bytes) -> HttpResponse:
    disposition = content_disposition_header(as_attachment=True, filename=name)
    return HttpResponse(content, content_type, headers={"Content-Disposition": disposition})


def cases_file(cases: QuerySet[EvalCase], kind: str, reader: User) -> HttpResponse:
    oldest_first = readable(reader, cases).order_by("id").values_list("case", flat=True)
    return _table("test-messages", kind, case_rows(oldest_first.iterator()))


def template_file(kind: str) -> HttpResponse:
    return _table("test-messages-template", kind, case_rows(template_cases()))


def results_file(run: EvalRun, kind: str, reader: User) -> HttpResponse:
    found = readable(reader, find_results(run)).order_by("case", "assistant")
    results, names = tee(found.values_list("result", "assistant").iterator())
    rows = result_rows(result for result, _name in results)
    more = ([name, *step_cells(result.case)] for result, name in names)
    columns = chain([["assistant", "step_of", "step_number"]], more)
    named = ([*row, *cells] for row, cells in zip(rows, columns, strict=True))
    return _table(f"comparison-{run.pk}", kind, named)


def traces_file(traces: QuerySet[Trace], kind: str) -> HttpResponse:
    rows = (
        (
            shown_id(t.key),
            timezone.localtime(t.time),
            shown_id(t.user_id),
            t.assistant,
            masked(t.exchange),
        )
        for t in traces[:MOST_DOWNLOADED].iterator()
    )
    return _table("conversations", kind, trace_rows(rows))


def audit_file(
    events: QuerySet[AuditEvent], kind: str, rows_of: Callable[[Iterable[AuditEvent]], Rows]
) -> HttpResponse:
    """The audit record as a table.

    `rows_of` gives the header too, since people and programs want different columns.
    """
    with translation.override("en"):
        rows = rows_of(events.iterator(200))
        return _table("audit", kind, map(cut_to_fit, rows) if kind == "xlsx" else rows)


def _table(name: str, kind: str, rows: Rows) -> HttpResponse:
    return download(f"{name}.{kind}", CONTENT_TYPES[kind], write_table(kind, rows))
