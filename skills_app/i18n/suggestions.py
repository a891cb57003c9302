"""Why a chat model's wording or test ideas could not be offered."""

from django.utils.translation import gettext_lazy as _

from skills_app.i18n import Sentences

SENTENCES: Sentences = {
    "writing_unusable": _(
        "The model was asked twice, and wrote nothing that could be used. Try again, or ask an "
        "admin for a more capable model."
    ),
    "study_skill_gone": _("The skill was retired or removed in the meantime."),
}
