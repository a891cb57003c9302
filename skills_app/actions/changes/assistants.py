"""Editing what a change does to an assistant: its title, way, skills and router settings."""

import re
from collections.abc import Collection, Iterator
from types import EllipsisType
from typing import Any

from django.db import transaction
from django.utils.translation import gettext as _

from skills_app.actions.guards import Refused, audit, contribute, lock_for_editing, require_admin
from skills_app.analysis.assistants import NAME, Assistant, AssistantEdit, Edition
from skills_app.analysis.differences import settings_moved
from skills_app.core.catalogue import MAIN, RouterEdit, RouterSettings, Way
from skills_app.core.finding import Finding
from skills_app.core.lint.credentials import secrets_in
from skills_app.core.lint.secrets import prompt_errors
from skills_app.i18n import say
from skills_app.models import Change, Endpoint, User
from skills_app.queries.audit import recorded_settings
from skills_app.queries.proposal import Proposal

# These decide where customers' messages are sent, and what is loaded onto the server.
ADMIN_SETTINGS = {"model", "endpoint", "request_fields", "embedder", "embedder_endpoint"}


@transaction.atomic
def set_assistant(
    change: Change,
    name: str,
    *,
    title: str | None = None,
    way: Way | None = None,
    skills: Collection[str] | EllipsisType | None = ...,
    router: dict[str, Any] | None = None,
    actor: User,
) -> None:
    """Add or alter an assistant. What is not given stays, and `skills=None` gives it them all."""
    lock_for_editing(change, actor)
    proposal = Proposal(change)
    live, drafted = proposal.live.assistant(name), proposal.candidate.assistant(name)
    held = drafted or live or _begin(name, way, proposal.candidate)
    if title and any(secrets_in(title)):
        raise Refused("secret", say(Finding.of("lint_secret", field="title")))
    wanted = held.replace(
        title=held.title if title is None else title,
        way=way or held.way,
        skills=held.skills if skills is ... else _chosen(skills, held, proposal),
        router=_edited(held.router, router or {}, actor),
    )
    if settings_moved(drafted, wanted):
        change.hold_edit(name, AssistantEdit.between(live, wanted))
        contribute(change, actor)
        before, after = recorded_settings(name, drafted, wanted)
        audit(actor, "set_assistant", change, before=before, after=after)


def set_router(change: Change, assistant: str, values: dict[str, Any], *, actor: User) -> None:
    set_assistant(change, assistant, router=values, actor=actor)


@transaction.atomic
def remove_assistant(change: Change, name: str, *, actor: User) -> None:
    """Propose removing an assistant, or take back one that this change adds."""
    lock_for_editing(change, actor)
    if name == MAIN:
        raise Refused("main", _("Every console has the main assistant, so it stays."))
    proposal = Proposal(change)
    is_live = proposal.live.assistant(name) is not None
    if proposal.candidate.assistant(name):
        change.hold_edit(name, AssistantEdit(removes=is_live))
        contribute(change, actor)
        audit(actor, "remove_assistant", change, after={"assistant": name})
    elif not is_live:
        raise no_such_assistant(name)


@transaction.atomic
def drop_assistant_edit(change: Change, name: str, *, actor: User) -> None:
    """Leave an assistant as live has it."""
    lock_for_editing(change, actor)
    if change.edit_to(name) != AssistantEdit():
        change.hold_edit(name, AssistantEdit())
        contribute(change, actor)
        audit(actor, "drop_assistant_edit", change, after={"assistant": name})


def give_skill(change: Change, skill: str, takers: Collection[str] | None, actor: User) -> None:
    """Give a new skill to these assistants alone, or with None to the usual ones. Under the lock.

    One that had all skills and is left out has a chosen set from then on.
    """
    edition = Proposal(change).candidate
    takers = edition.default_takers if takers is None else takers
    for name in set(takers) - edition.catalogues.keys():
        raise no_such_assistant(name)
    for each in edition.assistants:
        if each.has(skill) != (each.name in takers):
            held = edition.catalogue_for(each.name).by_name.keys()
            skills = {*(each.skills or ()), *held} ^ {skill}
            set_assistant(change, each.name, skills=skills, actor=actor)


def take_back_skill(change: Change, skill: str) -> None:
    """Undo `give_skill`, for a new skill that is taken out of the change. Under the lock."""
    for name, edit in (change.assistants.by_name if change.assistants else {}).items():
        change.hold_edit(name, edit.replace(gains=tuple(n for n in edit.gains if n != skill)))


def require_free_name(name: str, edition: Edition) -> None:
    if not re.fullmatch(NAME, name):
        raise Refused("name", _("A machine name is 1 to 64 English letters, digits, _ or -."))
    if any(name.lower() == each.name.lower() for each in edition.assistants):
        sentence = _("An assistant called “%s” exists already. Choose another name.")
        raise Refused("name", sentence % name)


def no_such_assistant(name: str) -> Refused:
    return Refused("assistant", _("There is no assistant called “%s”.") % name)


def router_faults(wanted: RouterSettings, edited: Collection[str]) -> Iterator[tuple[str, str]]:
    """What is wrong, by setting. Only edited ones are judged: an import may have set others."""
    if "system_prompt" in edited:
        yield from (("system_prompt", say(error)) for error in prompt_errors(wanted))
    for name in ("endpoint", "embedder_endpoint"):
        server = getattr(wanted, name)
        if name in edited and server and not Endpoint.objects.filter(name=server).exists():
            yield name, _("There is no model server called “%s”.") % server
    if "model" in edited or "endpoint" in edited:
        if wanted.endpoint and not wanted.model:
            yield "model", _("Name the model to use on this server.")
        if wanted.model and not wanted.endpoint:
            yield "endpoint", _("Choose the server that runs this model.")
    needs_server = wanted.embeds_on_a_server and not wanted.embedder_endpoint
    if needs_server and ("embedder" in edited or "embedder_endpoint" in edited):
        yield "embedder_endpoint", _("Choose the server that runs this embedder.")


def _begin(name: str, way: Way | None, edition: Edition) -> Assistant:
    if way is None:
        raise no_such_assistant(name)
    require_free_name(name, edition)
    return edition.begin(name, way)


def _chosen(
    skills: Collection[str] | None, held: Assistant, proposal: Proposal
) -> tuple[str, ...] | None:
    """Its retired skills keep their place, since nobody was asked about those."""
    if skills is None:
        return None
    offered = proposal.candidate.by_name.keys()
    retired = set(held.skills or ()) - offered
    if unknown := set(skills) - offered - retired - proposal.live.by_name.keys():
        sentence = _("Neither live nor this change has a skill called “%s”.")
        raise Refused("skills", sentence % min(unknown))
    return tuple(sorted({*skills, *retired}))


def _edited(held: RouterSettings, values: dict[str, Any], actor: User) -> RouterSettings:
    if any(values[name] != getattr(held, name) for name in ADMIN_SETTINGS & values.keys()):
        require_admin(actor)
    wanted = RouterEdit(values=values).applied_to(held)
    for name, fault in router_faults(wanted, values):
        raise Refused("router", f"{name}: {fault}")
    return wanted
