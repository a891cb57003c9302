"""What a comparison could not see, and how it judged a probe."""

from django.utils.translation import gettext_lazy as _

from skills_app.i18n import Sentences

SENTENCES: Sentences = {
    "blind_stand_in": _(
        "The built-in router stood in for the assistant's own model. It read only names and "
        "descriptions, and the model may choose differently."
    ),
    "blind_built_in": _(
        "The built-in router chose, and no chat model was asked. A model may choose differently."
    ),
    "blind_details": _(
        "The built-in router cannot understand a detail's description, so that edit was not "
        "tested: %(skills)s."
    ),
    "blind_system_prompt": _(
        "The built-in router cannot read the system prompt, so that edit was not tested."
    ),
    "blind_request_fields": _(
        "The built-in router sends no requests, so the edit to the request fields was not tested."
    ),
    "blind_unchecked": _(
        "The details of these skills were edited, and no test message says which details it "
        "expects: %(skills)s."
    ),
    "blind_results": _(
        "Only a chat model can judge test messages that end in a tool's result. Not counted: "
        "%(count)d."
    ),
    "blind_examples": _(
        "This assistant takes the tool list, which has no examples, so the edited examples do not "
        "reach it: %(skills)s."
    ),
    "blind_instructions": _(
        "A comparison tests which skill is chosen and runs none, so edited instructions and steps "
        "were not tested: %(skills)s."
    ),
    "blind_live_is_down": _(
        "The model or server that is being replaced did not answer, so it is taken to have been "
        "right. Test messages affected: %(count)d."
    ),
    "rule_claims_probe": _(
        "The new description of “%(skill)s” fits this probe as well as its own skill's does."
    ),
    "blind_untested": _("Skills with no test messages (%(count)d): %(skills)s."),
}
