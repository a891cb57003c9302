"""Measuring how often an assistant's tests choose what it chose."""

from collections import defaultdict
from datetime import timedelta
from itertools import count

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from skills_app.actions.changes.assistants import no_such_assistant
from skills_app.actions.guards import Refused, audit, lock_catalogue, require
from skills_app.actions.studies.studies import Progress
from skills_app.analysis.agreement import (
    MOST_REPLAYED,
    Agreement,
    catalogue_then,
    replay_choices,
    skills_seen,
    tally,
)
from skills_app.analysis.assistants import Assistant
from skills_app.core.trace import Exchange
from skills_app.jobs.jobs import queue
from skills_app.models import UNDER_WAY, Change, RunState, Study, User
from skills_app.queries.access import can_add_cases
from skills_app.queries.agreement import (
    as_set_up,
    recent_decisions,
    setup_of,
    studies_of,
    turns_stored,
)
from skills_app.queries.catalogue import edition_of, live_edition, live_release, releases
from skills_app.queries.deployments import Timeline
from skills_app.queries.people import command_line
from skills_app.queries.studies import AGREEMENT, AgreementOptions
from skills_app.routers.routers import concurrency_for, routers_for_replay

# Once there is a full sample, new traffic moves the figure slowly.
_REFRESH_EVERY = timedelta(minutes=10)
# The figures of other set-ups are kept this long, since a change or a rollback may bring one live.
_KEPT = timedelta(days=30)


@transaction.atomic
def measure_agreement(assistant: str, change: Change | None = None, *, actor: User) -> Study:
    """Queues a replay under live's set-up, or a change's. It may cost a model call a decision."""
    require(can_add_cases(actor), _("Only editors and reviewers can measure this."))
    tested = as_set_up(assistant, change)
    if tested is None:
        raise no_such_assistant(assistant)
    if not recent_decisions(assistant, tested.way):
        raise Refused("no_traffic", _("There are no recent conversations to replay."))
    study = _queue(tested, actor)
    audit(actor, "start_study", study, after={"assistant": assistant})
    return study


def refresh_agreements() -> None:
    """Queues each replay that is due and that calls no model server."""
    for tested in live_edition().assistants if live_release() else ():
        if not (tested.router.model or tested.router.embeds_on_a_server) and _is_due(tested):
            _queue(tested, command_line())


def conduct(study: Study, progress: Progress) -> Agreement:
    tested = AGREEMENT.options_of(study).tested
    traces, timeline = recent_decisions(tested.name, tested.way), Timeline(tested.name)
    by_release: defaultdict[int, list[Exchange]] = defaultdict(list)
    for trace in traces:
        named = [trace.release_number] if trace.release_number in timeline.keys else []
        by_release[next(iter(named or timeline.serving(trace.time)), 0) or 0].append(trace.exchange)
    pairs, done = [], count(1)
    for number, exchanges in by_release.items():
        then = edition_of(releases().filter(number=number).first() or live_release())
        catalogue = catalogue_then(then, tested, skills_seen(exchanges))
        [router] = routers_for_replay(catalogue)
        pairs += replay_choices(
            router, exchanges, concurrency_for(catalogue), lambda: progress(next(done), len(traces))
        )
    return tally(pairs, timezone.now())


def _is_due(tested: Assistant) -> bool:
    last, turns = studies_of(tested).first(), turns_stored(tested.name)
    if last is None or last.is_under_way:
        return last is None and turns > 0
    is_old = timezone.now() - last.created > _REFRESH_EVERY
    if last.state != RunState.FINISHED:
        return is_old
    replayed = AGREEMENT.options_of(last).turns
    return turns != replayed and (is_old or min(turns, replayed) < MOST_REPLAYED)


@transaction.atomic
def _queue(tested: Assistant, actor: User) -> Study:
    """The last figure stays until there is a new one, so this is not `start_study`."""
    lock_catalogue()
    earlier = studies_of(tested)
    if study := earlier.filter(state__in=UNDER_WAY).first():
        return study
    shown = earlier.filter(state=RunState.FINISHED).values_list("pk", flat=True).first()
    earlier.exclude(pk=shown or 0).delete()
    in_use = [setup_of(each) for each in live_edition().assistants]
    old = AGREEMENT.rows().filter(created__lt=timezone.now() - _KEPT)
    old.exclude(options__setup__in=in_use).delete()
    turns = turns_stored(tested.name)
    options = AgreementOptions(tested=tested, setup=setup_of(tested), turns=turns)
    return queue(Study(kind=AGREEMENT.kind, options=options.data(), actor=actor))
