from django.utils.translation import gettext_lazy as _

from skills_app.sentences import Sentences

SENTENCES: Sentences = {
    "lint_no_summary": _("“What it does” is empty, so the model has nothing to choose by."),
    "lint_too_many_shown": _(
        "The model would be shown %(shown)d skills at once, and model servers refuse more than "
        "%(most)d. Show fewer in the routing settings."
    ),
    "lint_step_missing": _("One of its steps calls “%(step)s”, which would not be live."),
    "lint_step_cycle": _(
        "Its steps lead back to itself, so it would never finish: %(path)s. Remove one of these "
        "steps."
    ),
    "lint_placeholder_unknown": _(
        "Step %(number)d uses %(placeholder)s, which is neither one of this skill's details nor "
        "the result of an earlier step."
    ),
}
