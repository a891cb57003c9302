"""Whom a request acts as."""

from typing import cast

from django.utils.translation import gettext as _
from rest_framework.exceptions import PermissionDenied
from rest_framework.request import Request
from rest_framework.views import APIView

from skills_app.actions.guards import require_admin
from skills_app.models import ApiKey, Scope, User


class ForAdmins(APIView):
    def check_permissions(self, request: Request) -> None:
        super().check_permissions(request)
        require_admin(actor_of(request))
        # Some answers hold a secret that is shown once.
        self.headers["Cache-Control"] = "no-store"


def require_every_scope(request: Request) -> None:
    """For whatever lets someone sign in to the pages, where no scope holds."""
    if set(Scope.values) - set(key_of(request).scopes):
        raise PermissionDenied(_("This gives a way to sign in, so the key needs every scope."))


def key_of(request: Request) -> ApiKey:
    return cast(ApiKey, request.auth)


def actor_of(request: Request) -> User:
    if not isinstance(request.user, User):
        raise PermissionDenied(_("This key does not act as a person."))
    return request.user
