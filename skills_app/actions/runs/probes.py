"""Giving probes the rows that results and a reviewer's acceptance refer to."""

from collections.abc import Sequence

from django.db import transaction

from skills_app.actions.changes.cases import link_skills
from skills_app.core.case import Case
from skills_app.models import EvalCase, User


@transaction.atomic
def store_probes(probes: Sequence[Case], actor: User) -> dict[int, Case]:
    """By id. A probe keeps its row from run to run, so that accepting it outlasts a repeat."""
    held = EvalCase.objects.filter(is_probe=True, digest__in=[each.digest for each in probes])
    ids = dict(held.order_by("-id").values_list("digest", "id"))
    rows = EvalCase.objects.bulk_create(
        EvalCase(author=actor, is_probe=True, retired=True).hold(each)
        for each in probes
        if each.digest not in ids
    )
    link_skills(rows)
    ids |= {row.digest: row.pk for row in rows}
    return {ids[each.digest]: each for each in probes}
