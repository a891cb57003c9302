"""What a staging key is served."""

from skills_app.models import Change


def staged_change() -> Change | None:
    """The one open change that is on staging."""
    return Change.objects.filter(is_staged=True).first()
