"""What a comparison could not see, for all its assistants in one list."""

from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from django.utils.translation import gettext as _

from skills_app.core.finding import Finding
from skills_app.i18n import say
from skills_app.models import EvalRun
from skills_app.models.runs import RunPart
from skills_app.queries.runs import edits_reaching_nobody, examples_edited
from skills_app.web.context import Labels
from skills_app.web.display.values import show_value

_SKILLS_OFFERED = 3


class BlindSpot(NamedTuple):
    sentence: str
    # Whom it is true of, when there are several assistants.
    assistants: str = ""
    # The names of the skills whose "use when" lines could say it instead.
    rewordable: tuple[str, ...] = ()


def describe_unseen(
    run: EvalRun, parts: list[RunPart], assistants: Mapping[str, str], labels: Labels
) -> list[BlindSpot]:
    whom, rewordable = defaultdict(list), {}
    for part in parts:
        for finding in map(Finding.model_validate, part.unseen):
            sentence = say(finding)
            whom[sentence].append(assistants[part.assistant])
            if finding.code == "blind_examples":
                rewordable[sentence] = tuple(examples_edited(part)[:_SKILLS_OFFERED])
    unused = _("No assistant has “%s”, so that edit reaches nobody and was not tested.")
    return [
        *(BlindSpot(unused % labels.skill(name)) for name in edits_reaching_nobody(run)),
        *(
            BlindSpot(said, show_value(names) * (len(parts) > 1), rewordable.get(said, ()))
            for said, names in whom.items()
        ),
        BlindSpot(_("Customers may say things that are unlike any test message.")),
    ]
