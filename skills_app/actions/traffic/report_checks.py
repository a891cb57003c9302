"""Finding out which reports a release puts right."""

from skills_app.actions.studies.studies import Progress, start_study
from skills_app.analysis.evaluation.result import Arm
from skills_app.analysis.evaluation.scoring import score
from skills_app.core.catalogue import MAIN
from skills_app.models import Change, Release, Report, Study, User
from skills_app.queries.catalogue import catalogue_of, releases
from skills_app.queries.evidence import last_finished_run
from skills_app.queries.studies import REPORT_CHECK, Nothing, ReportCheckOptions
from skills_app.queries.traces import open_reports
from skills_app.routers.routers import route_once


def note_fixed_reports(change: Change, release: Release) -> None:
    """Notes the reports that the change's run put right. It follows the gate, under the lock."""
    if run := last_finished_run(change):
        results = dict(run.results.exclude(case__reports=None).values_list("case", "result"))
        for report in Report.objects.filter(case__results__run=run):
            _note(report, release, results[report.case_id].b)


def try_report(report: Report, release: Release) -> None:
    """Notes whether the release puts the report right. It may ask a model, so hold no lock."""
    case = report.case.case
    _note(report, release, score(case, route_once(release.snapshot_id, case.conversation)))


def try_reports_later(release: Release, actor: User) -> None:
    """Queues a check of the open reports, some of which came after the release's run."""
    if open_reports(release).exists():
        start_study(REPORT_CHECK, ReportCheckOptions(release=release.number), actor=actor)


def conduct(study: Study, progress: Progress) -> Nothing:
    release = releases().get(number=REPORT_CHECK.options_of(study).release)
    reports = list(open_reports(release))
    for done, report in enumerate(reports):
        progress(done, len(reports))
        # The release that was complained of cannot be the one that put it right.
        if report.release_number != release.number:
            try_report(report, release)
    return Nothing()


def _note(report: Report, release: Release, arm: Arm) -> None:
    wrong = report.wrong_details
    if arm.passed and (
        wrong is None or wrong.are_put_right(arm.decision, catalogue_of(release, MAIN))
    ):
        report.passes_on.add(release)
