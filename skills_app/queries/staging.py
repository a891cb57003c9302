"""The change that staging keys are served."""

from skills_app.core.lint.secrets import prompt_errors
from skills_app.models import ApiKey, Change
from skills_app.queries.proposal import Proposal


def change_on_staging() -> Change | None:
    """The one open change that an editor has put on staging, whether or not it can be served."""
    return Change.objects.filter(is_staged=True).first()


def staged_change() -> Change | None:
    """The change that staging keys get. Checked each time, since it is edited while it is there."""
    change = change_on_staging()
    return None if change is None or holds_secret(change) else change


def holds_secret(change: Change) -> bool:
    if change.secrets.filter(withdrawn=None).exists():
        return True
    edited = change.assistants.by_name if change.assistants else {}
    assistants = Proposal(change).candidate.assistants if edited else ()
    return any(any(prompt_errors(each.router)) for each in assistants if each.name in edited)


def has_staging_keys() -> bool:
    return ApiKey.objects.filter(is_staging=True, revoked=False).exists()
