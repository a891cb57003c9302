from django.utils.translation import gettext_lazy as _

from skills_app.sentences import Sentences

SENTENCES: Sentences = {
    "server_bad_address": _(
        "The model server's address is not a web address. It should look like "
        "https://example.com/v1."
    ),
    "server_key_malformed": _(
        "The model server's key holds characters that no key has. Copy it again."
    ),
    "server_timeout": _(
        "The model server did not answer within %(seconds)s seconds. Try again, or ask an admin "
        "to allow it longer."
    ),
    "server_unreachable": _(
        "The model server could not be reached. Check its address, and that it is running."
    ),
    "server_not_a_model": _(
        "Something answered at that address, but not a model server. Check the address: most end "
        "in /v1."
    ),
    "server_out_of_quota": _("The account at the model server is out of credit. Top it up."),
    "server_unknown_model": _("The server has no model called “%(model)s”. Check the spelling."),
    "server_key_refused": _(
        "The model server refused the key. Check that it is set, and may use this model."
    ),
    "server_rate_limited": _(
        "The model server is getting too many requests. Wait a little, or send fewer at a time."
    ),
    "server_failed": _("The model server failed (error %(status)d). Try again later. %(message)s"),
    "chat_rejected": _("The model server turned the request down. It said: %(message)s"),
    "chat_cut_off": _(
        "The model ran out of room before it finished its answer. Raise its token limit, switch "
        "its thinking off, or show it fewer skills."
    ),
    "chat_filtered": _("The model server's content filter held the answer back."),
    "chat_empty": _("The model sent an empty answer. Try again."),
}
