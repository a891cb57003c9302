"""An admin's settings: model servers, keys, connected assistants and the reply cache."""

from django.db.models import QuerySet

from skills_app.models import Agent, ApiKey, Endpoint, ModelReply


def endpoints() -> QuerySet[Endpoint]:
    return Endpoint.objects.all()


def keys() -> QuerySet[ApiKey]:
    return ApiKey.objects.select_related("user")


def key_for(secret: str) -> ApiKey | None:
    """The key that was given out as this text, unless it has been revoked."""
    return keys().filter(hashed=ApiKey.hash(secret), revoked=False).first()


def assistants_heard_from() -> QuerySet[Agent]:
    return Agent.objects.all()


def saved_reply_count() -> int:
    return ModelReply.objects.count()
