"""What is wrong with a parameter schema."""

from django.utils.translation import gettext_lazy as _

from skills_app.i18n import Sentences

SENTENCES: Sentences = {
    "schema_invalid": _(
        "The parameters are not valid JSON Schema. Correct “%(place)s”: %(detail)s"
    ),
    "schema_too_deep": _("The parameters are nested too deeply to be checked. Flatten them."),
    "schema_not_object": _(
        "The parameters must be a set of named values. Make their outermost type “object”."
    ),
    "schema_array_without_items": _(
        "“%(parameter)s” is a list, but does not say of what, and model servers refuse that. "
        "Choose a type for its items."
    ),
    "schema_bad_pattern": _(
        "The pattern of “%(parameter)s” cannot be used: %(pattern)s. Check its brackets and its "
        "repeat counts."
    ),
    "schema_remote_reference": _(
        "The parameters refer to another document, %(reference)s, which is never fetched. Copy "
        "that part in."
    ),
    "schema_dangling_reference": _(
        "The parameters refer to %(reference)s, which they do not define. Add it, or correct "
        "the name."
    ),
}
