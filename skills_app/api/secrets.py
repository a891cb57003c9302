"""Stored secrets, and withdrawing them."""

from datetime import datetime

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from skills_app.actions.releases.secrets import withdraw_secret
from skills_app.api.access import ForAdmins, actor_of
from skills_app.api.paging import PageQuery, page_of
from skills_app.api.shapes import Shape, list_of, reply, written
from skills_app.queries import lookup
from skills_app.queries.secrets import Exposure, exposures, stored_secrets


class SecretData(Shape):
    id: int
    skill: str
    is_file: bool
    place: str
    """The attachment's path, or the field's name."""
    releases: list[int]
    """Those that hold it, or held it."""
    withdrawn: datetime | None


class Secrets(ForAdmins):
    @extend_schema(parameters=[PageQuery], responses=list_of(SecretData))
    def get(self, request: Request) -> Response:
        """Where skills that were stored before secrets were refused hold one."""
        page, link = page_of(request, stored_secrets(), ("id",))
        return Response({"next": link, "results": [written(_data(e)) for e in exposures(page)]})


class WithdrawSecret(ForAdmins):
    @extend_schema(request=None, responses=SecretData)
    def post(self, request: Request, pk: int) -> Response:
        """Removes the file or blanks the text everywhere, for good. Have the secret changed too."""
        secret = lookup.secret(pk)
        withdraw_secret(secret, actor=actor_of(request))
        return reply(_data(exposures([secret])[0]))


def _data(each: Exposure) -> SecretData:
    return SecretData.of(each.secret, skill=each.secret.skill.name, releases=each.releases)
