"""Keys, and the scope that each route asks of them.

The framework imports this while it defines its views, so nothing here may import them.
"""

from typing import Any

from django.conf import settings
from django.contrib.auth.models import AnonymousUser
from django.utils.translation import gettext as _
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from rest_framework.authentication import BaseAuthentication, get_authorization_header
from rest_framework.exceptions import AuthenticationFailed, PermissionDenied
from rest_framework.permissions import BasePermission
from rest_framework.request import Request

from skills_app.api.limits import count_request
from skills_app.models import ApiKey, Scope, User
from skills_app.queries.secrets import require_may_open
from skills_app.queries.setup import key_for


class KeyAuthentication(BaseAuthentication):
    def authenticate(self, request: Request) -> tuple[User | AnonymousUser, ApiKey] | None:
        scheme, _space, secret = get_authorization_header(request).decode("latin-1").partition(" ")
        is_sent = scheme.lower() == "bearer"
        key = key_for(secret.strip()) if is_sent else None
        if key and (key.user is None or key.user.is_active):
            count_request(f"key:{key.hashed}", settings.API_RATE)
            return key.user or AnonymousUser(), key
        # Never counted against a good key, since behind a proxy everyone has one address.
        count_request(f"address:{request.META.get('REMOTE_ADDR')}", settings.API_BAD_KEY_RATE)
        if is_sent:
            raise AuthenticationFailed(_("This key is unknown or has been revoked."))
        return None

    def authenticate_header(self, request: Request) -> str:
        return "Bearer"


class KeyScheme(OpenApiAuthenticationExtension):  # type: ignore[no-untyped-call]
    target_class = KeyAuthentication
    name = "key"

    def get_security_definition(self, auto_schema: Any) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer"}


class HasScope(BasePermission):
    """A view names its scope for each method in `scopes`. One that names none needs `manage`."""

    def has_permission(self, request: Request, view: Any) -> bool:
        if not isinstance(request.auth, ApiKey):
            return False
        method = "GET" if request.method == "HEAD" else request.method
        # Any other method goes on to be refused as such, which no scope would mend.
        if method in view.allowed_methods:
            require_scope(request.auth, scope_of(view, method))
        require_may_open(request.user, request.path_info.removeprefix("/api/v1/"), shows_files=True)
        return True


def scope_of(view: Any, method: str | None) -> Scope:
    return Scope(getattr(view, "scopes", {}).get(method, Scope.MANAGE))


def require_scope(key: ApiKey, scope: Scope) -> None:
    if scope not in key.scopes:
        raise PermissionDenied(_("This key does not have the scope “%s”.") % scope.value)
