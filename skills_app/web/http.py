"""What views share about requests and replies."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, TypeVar

from django.conf import settings
from django.contrib import messages
from django.core.exceptions import PermissionDenied, ValidationError
from django.core.paginator import Page, Paginator
from django.db.models import QuerySet
from django.forms import BaseForm
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect
from django.utils.http import url_has_allowed_host_and_scheme
from django_htmx.middleware import HtmxDetails

from skills_app.actions.guards import Refused
from skills_app.core.finding import BadInput
from skills_app.i18n import say_problem
from skills_app.models import User
from skills_app.queries.secrets import require_may_open

T = TypeVar("T")


class Request(HttpRequest):
    """A request that has passed the sign-in middleware."""

    user: User
    htmx: HtmxDetails


def posted(request: HttpRequest) -> QueryDict | None:
    return request.POST if request.method == "POST" else None


def filters_of(form: BaseForm) -> dict[str, Any]:
    """A filter that is not valid is shown with its error, and the others still apply."""
    form.is_valid()
    return form.cleaned_data


def page_of(
    request: HttpRequest, rows: Sequence[T] | QuerySet[Any, T], size: int = 50, key: str = "page"
) -> Page[T]:
    return Paginator(rows, size).get_page(request.GET.get(key))


def number(text: str | None) -> int:
    """An id from a query string or a hidden field. Anything else is 0, which no row has."""
    return int(text) if text and text.isdecimal() and len(text) < 19 else 0


def own_address(request: HttpRequest) -> str:
    """For a POST, whose origin has been checked. Behind a TLS proxy only the browser knows it."""
    seen = request.headers.get("Origin") or request.build_absolute_uri("/").rstrip("/")
    return settings.CONSOLE_URL or seen


def go_back(request: HttpRequest) -> HttpResponse:
    back = request.headers.get("Referer", "")
    return redirect(back if url_has_allowed_host_and_scheme(back, request.get_host()) else "/")


@contextmanager
def refusals_shown_on(form: BaseForm) -> Iterator[None]:
    """The view goes on to show the form again, so that nothing typed is lost."""
    try:
        yield
    except (Refused, PermissionDenied) as refusal:
        form.add_error(None, str(refusal))
    except BadInput as error:
        form.add_error(None, ValidationError([say_problem(each) for each in error.problems]))


class RefusalMiddleware:
    """A refused button press returns to the page that it was on, with the reason."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        return self.get_response(request)

    def process_view(self, request: HttpRequest, *_view: Any) -> None:
        require_may_open(request.user, request.path_info.lstrip("/"), shows_files=False)

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if not isinstance(error, Refused | BadInput):
            return None
        said = say_problem(error.problems[0]) if isinstance(error, BadInput) else str(error)
        messages.error(request, said)
        return go_back(request)
