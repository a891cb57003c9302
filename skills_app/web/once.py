"""Showing a new secret once, on a page that can be reloaded without making another.

The POST that makes it redirects, and the secret waits in the session, sealed, for that one GET.
"""

import json

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from skills_app.models.sealing import seal, unseal


def show_once(request: HttpRequest, path: str, **values: str) -> HttpResponse:
    request.session[f"once {path}"] = seal(json.dumps(values))
    return redirect(path)


def shown_once(request: HttpRequest) -> dict[str, str]:
    """What `show_once` left for this page, if anything."""
    sealed = request.session.pop(f"once {request.path}", "") if request.method == "GET" else ""
    return dict(json.loads(unseal(sealed) or "{}"))
