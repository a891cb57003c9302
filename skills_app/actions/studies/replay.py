"""Replaying recent traffic through live and through a change."""

from django.db import transaction
from django.utils.translation import gettext as _

from skills_app.actions.guards import Refused, lock_open, require_reporter
from skills_app.actions.runs.runs import require_comparer
from skills_app.actions.studies.studies import Progress, start_study
from skills_app.analysis.replay import Replay, replay
from skills_app.models import Change, Study, User
from skills_app.queries.proposal import Proposal
from skills_app.queries.replay import MOST, could_move, recent_traffic
from skills_app.queries.studies import REPLAY, ReplayOptions
from skills_app.routers.routers import concurrency_for, routers_for_replay


@transaction.atomic
def start_replay(change: Change, assistant: str, *, most: int, actor: User) -> Study:
    """Queues a replay of the newest `most` messages, the number whose cost was announced."""
    require_reporter(actor)
    require_comparer(change, actor)
    lock_open(change)
    proposal = Proposal(change)
    if not 0 < most <= MOST:
        raise Refused("most", _("Choose how many messages to replay."))
    if not could_move(proposal, assistant):
        raise Refused(
            "empty",
            _("Nothing that this assistant reads differs from live, so no message could move."),
        )
    if not recent_traffic(assistant).exists():
        raise Refused("no_traffic", _("There are no recent conversations to replay."))
    options = ReplayOptions(assistant=assistant, most=most)
    return start_study(REPLAY, options, change=change, actor=actor)


def conduct(study: Study, progress: Progress) -> Replay:
    assert study.change
    options = REPLAY.options_of(study)
    arms = Proposal(study.change).arms(options.assistant)
    newest = recent_traffic(options.assistant).values_list("pk", "exchange")[: options.most]
    conversations = {pk: exchange.conversation for pk, exchange in newest}
    live, draft = routers_for_replay(*arms)
    return replay(live, draft, conversations, progress, concurrency_for(*arms))
