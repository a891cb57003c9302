"""What an erasure removed, in words."""

from django.utils.translation import gettext as _
from django.utils.translation import ngettext_lazy

from skills_app.actions.traffic.erasure import Receipt

_COUNTED = {
    "traces": ngettext_lazy("%d turn of a conversation", "%d turns of conversations"),
    "spans": ngettext_lazy("%d step that had just arrived", "%d steps that had just arrived"),
    "reports": ngettext_lazy("%d report", "%d reports"),
    "cases": ngettext_lazy("%d test message", "%d test messages"),
    "edits": ngettext_lazy("%d edit to a test message", "%d edits to test messages"),
    "results": ngettext_lazy("%d result in a comparison", "%d results in comparisons"),
    "studies": ngettext_lazy("%d piece of advice", "%d pieces of advice"),
    "replies": ngettext_lazy("%d saved answer of a model", "%d saved answers of models"),
    "uploads": ngettext_lazy("%d uploaded table", "%d uploaded tables"),
}


def describe_erasure(receipt: Receipt) -> str:
    counts = receipt.erased._asdict()
    removed = _(", ").join(_COUNTED[kind] % count for kind, count in counts.items() if count)
    sentences = [_("Erased: %s.") % removed]
    if receipt.erased.cases:
        sentences.append(_("Open changes that were compared on those need a new comparison."))
    if not receipt.is_wiped:
        sentences.append(_("The space that they took on disk will be cleared in about an hour."))
    return " ".join([*sentences, _("Backups and downloads made before now still hold them.")])
