"""Why tuning could not be done."""

from django.utils.translation import gettext_lazy as _

from skills_app.i18n import Sentences

SENTENCES: Sentences = {
    "tuning_no_settings": _(
        "This assistant takes the whole list of skills and its own model chooses, so it has no "
        "shortlist or thresholds to tune. Try another model or wording instead."
    ),
    "tuning_too_few": _(
        "There are too few test messages to choose settings on some and check them on the "
        "rest. Add some: forty is about the least, and a few hundred is better."
    ),
}
