"""Keeping secrets from being served, telling admins of stored ones, and withdrawing them."""

from collections.abc import Iterator

from django.db import transaction
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from skills_app.actions.guards import Refused, audit, lock_catalogue, require_admin
from skills_app.actions.notifications.announce import announce
from skills_app.actions.notifications.audience import admins
from skills_app.actions.notifications.recipients import news
from skills_app.actions.releases.secret_copies import drop_uploads, rewrite_rows, tables
from skills_app.actions.runs.runs import repeat_stale_runs
from skills_app.actions.traffic.tallies import lock_traces
from skills_app.analysis.differences import differences
from skills_app.analysis.withdrawal import Withdrawal
from skills_app.core.lint.secrets import held_secrets, secret_errors
from skills_app.core.skill import Definition
from skills_app.jobs.wiping import wipe
from skills_app.models import (
    UNDER_WAY,
    Erasure,
    Release,
    RunState,
    StoredSecret,
    Study,
    Trace,
    User,
)
from skills_app.queries.catalogue import edition_of, live_edition
from skills_app.queries.secrets import exposures, waiting_secrets

# It goes out by e-mail too, but is no `Topic`: a chat is not told where to look for keys.
_TOPIC = "secrets"


def refuse_secrets_in(release: Release) -> None:
    """Refuse to serve a release that holds a secret, judging only what differs from live."""
    for _name, _live, skill in differences(live_edition(), edition_of(release)):
        if skill and any(secret_errors(skill)):
            sentence = _(
                "In release %(release)d, “%(skill)s” holds a key or a password. An admin has to "
                "withdraw it first, from the notice on Home."
            )
            raise Refused("secret", sentence % {"release": release.number, "skill": skill.label})


def tell_of_secrets() -> None:
    """Tell admins of stored secrets, once, as soon as there is an admin. Safe to repeat."""
    newest = waiting_secrets().last()
    if newest and (readers := list(admins())):
        announce(
            _TOPIC,
            news("secrets", count=waiting_secrets().count()),
            reverse("secrets"),
            to=readers,
            teams=None,
            once=newest.pk,
            actor=None,
        )


def withdraw_secret(secret: StoredSecret, *, actor: User) -> None:
    """Remove the file, or blank the text, wherever it is stored. Repeating it does nothing."""
    require_admin(actor)
    # Searched before the lock is taken, since there may be millions.
    rewrite_rows(Trace, _withdrawal(secret))
    with transaction.atomic():
        lock_catalogue()
        lock_traces()
        secret.refresh_from_db()
        if secret.withdrawn:
            return
        withdrawal = _withdrawal(secret)
        Study.objects.filter(state__in=UNDER_WAY).update(state=RunState.CANCELLED)
        drop_uploads(withdrawal)
        for model in tables():
            if model is not Trace:
                rewrite_rows(model, withdrawal)
        # The same file or key may have been in other skills too.
        for each in exposures(waiting_secrets().select_related("skill")):
            if each.secret == secret or not _is_still_held(each.secret):
                _record(each.secret, each.releases, actor)
        repeat_stale_runs(actor)
        Erasure.objects.create(took_cases=False, vectors_wait=False)
        transaction.on_commit(wipe)
    secret.refresh_from_db()


def _withdrawal(secret: StoredSecret) -> Withdrawal:
    return Withdrawal.of(_definitions(secret), is_file=secret.is_file, place=secret.place)


def _definitions(secret: StoredSecret) -> Iterator[Definition]:
    for rows in (secret.skill.versions, secret.skill.drafts):
        yield from filter(None, rows.values_list("definition", flat=True).iterator(25))


def _is_still_held(secret: StoredSecret) -> bool:
    held = (each for definition in _definitions(secret) for each in held_secrets(definition))
    return any((each.is_file, each.place) == (secret.is_file, secret.place) for each in held)


def _record(secret: StoredSecret, releases: list[int], actor: User) -> None:
    secret.withdrawn = timezone.now()
    secret.save(update_fields=["withdrawn"])
    after = {"file" if secret.is_file else "field": secret.place, "releases": releases}
    audit(actor, "withdraw_secret", secret.skill, after=after)
