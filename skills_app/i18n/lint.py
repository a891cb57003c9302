"""The errors in a skill that block publishing, and the files that an import leaves out."""

from django.utils.translation import gettext_lazy as _

from skills_app.i18n import Sentences

SENTENCES: Sentences = {
    "lint_secret": _(
        "The field “%(field)s” holds a key or a password, which everyone who gets the release "
        "could read. Remove it and have it changed. For an example, write YOUR_KEY."
    ),
    "lint_secret_file": _(
        "The attached file “%(path)s” is secret, and everyone who gets the release could read it. "
        "Ask an admin to withdraw it, or import the skill's folder again."
    ),
    "secret_name_left_out": _(
        "“%(path)s” was left out, because it is a file that holds keys or passwords."
    ),
    "secret_left_out": _(
        "“%(path)s” was left out, because its line %(line)d holds a key or a password. If the "
        "skill needs the file, take that out and import it again."
    ),
    "secret_referred_to": _("It refers to “%(path)s”, which is secret, so that is not read."),
    "secret_not_storable": _(
        "It holds a key or a password that cannot be left out of the upload. Remove that first."
    ),
    "files_ignored": _("Left out, because a .gitignore file excludes them: %(names)s"),
    "lint_no_summary": _("“What it does” is empty, so the model has nothing to choose by."),
    "lint_too_many_shown": _(
        "The model would be shown %(shown)d skills at once, and model servers refuse more than "
        "%(most)d. Give the assistant fewer skills, or let the console route and show fewer."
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
