"""Why a model server gave no usable answer."""

from django.utils.translation import gettext_lazy as _

from skills_app.i18n import Sentences

SENTENCES: Sentences = {
    "server_bad_address": _(
        "The model server's address is not a web address. It should look like "
        "https://example.com/v1."
    ),
    "server_bad_key": _("The model server's key holds characters that no key has. Copy it again."),
    "server_timeout": _(
        "The model server at %(address)s did not answer within %(seconds)s seconds. Try again, or "
        "give it more time."
    ),
    "server_unreachable": _(
        "The model server at %(address)s could not be reached. Check the address, and that the "
        "server is running."
    ),
    "server_not_a_model": _(
        "%(address)s answered, but not as a model server does. Check the address: it usually ends "
        "in /v1."
    ),
    "server_key_refused": _(
        "The model server at %(address)s refused the key. Check that the key is set, and that it "
        "may use this model."
    ),
    "server_forbidden": _(
        "The model server at %(address)s did not allow the request (403). It said: %(detail)s"
    ),
    "server_not_found": _(
        "The model server at %(address)s did not find what was asked for (%(status)s). Check the "
        "address, which usually ends in /v1, and the model. It said: %(detail)s"
    ),
    "server_out_of_quota": _(
        "The account at %(address)s has run out of credit or quota. Top it up, then try again."
    ),
    "server_rate_limit": _(
        "The model server at %(address)s is getting too many requests. Wait a minute, or send "
        "fewer at once."
    ),
    "server_failed": _(
        "The model server at %(address)s failed (%(status)s: %(detail)s). Try again later."
    ),
    "server_model_unknown": _(
        "The model server at %(address)s has no model called “%(model)s”. Check the spelling."
    ),
    "server_lacks_model": _(
        "The model server at %(address)s has no model called “%(model)s”. It said: %(detail)s"
    ),
    "server_refused": _("The model server refused the request. It said: %(detail)s"),
    "chat_cut_off": _(
        "The model reached its length limit before it had answered. In the extra request fields, "
        "raise the limit or switch thinking off."
    ),
    "chat_declined": _("The model declined to answer. It said: %(detail)s"),
    "chat_filtered": _("The model server's content filter withheld the answer."),
    "chat_empty": _("The model's answer was empty. Try again, or try the other style."),
}
