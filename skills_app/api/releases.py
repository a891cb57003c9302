"""What runtimes fetch, each for the assistant that its key belongs to."""

import json
from typing import Any

from django.http import Http404, HttpResponse, HttpResponseBase
from django.utils.cache import get_conditional_response
from django.utils.translation import gettext as _
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.exceptions import PermissionDenied
from rest_framework.request import Request
from rest_framework.views import APIView

from skills_app.api.access import key_of
from skills_app.api.inputs import Text, query_of
from skills_app.core.catalogue import MAIN, Catalogue
from skills_app.formats.skills.export import FORMATS
from skills_app.i18n import say
from skills_app.models import Release, Scope
from skills_app.queries import lookup
from skills_app.queries.catalogue import live_catalogue, live_release
from skills_app.queries.deployments import running_canary
from skills_app.queries.exports import release_named, version_yaml
from skills_app.queries.serving import Served, Staged, released, served_to, staged_for
from skills_app.queries.skills import was_given_to
from skills_app.queries.staging import staged_change

_YAML = "application/yaml; charset=utf-8"
_MOST_NOTES = 10


class RecipientQuery(serializers.Serializer[Any]):
    assistant = Text(
        default="", max_length=64, help_text="The key's by default. Another takes `manage`."
    )


class ServingQuery(RecipientQuery):
    conversation_id = Text(
        default="", trim_whitespace=False, help_text="With it, `live` follows a trial."
    )


class ForRuntimes(APIView):
    scopes = {"GET": Scope.RELEASES}


class ReleaseYaml(ForRuntimes):
    @extend_schema(
        operation_id="release_yaml",
        parameters=[ServingQuery],
        responses={(200, "application/yaml"): dict, 304: None},
    )
    def get(self, request: Request, number: str) -> HttpResponseBase:
        """The stored bytes of release `number`, which may be `live`."""
        return _serve(request, number, "yaml", _YAML)


class ReleaseExport(ForRuntimes):
    @extend_schema(
        operation_id="release_export",
        parameters=[ServingQuery],
        responses={(200, "*/*"): OpenApiTypes.ANY, 304: None},
    )
    def get(self, request: Request, number: str, form: str) -> HttpResponseBase:
        """The header `X-Export-Notes` lists, as JSON, what the format cannot carry."""
        if form not in FORMATS:
            raise Http404(_("There is no such format. Use one of: %s.") % ", ".join(FORMATS))
        return _serve(request, number, form)


class VersionYaml(ForRuntimes):
    @extend_schema(operation_id="version_yaml", responses={(200, "application/yaml"): dict})
    def get(self, request: Request, name: str, number: str) -> HttpResponse:
        """Without `manage`, only for a skill that the key's assistant has or has had."""
        version, key = lookup.version_numbered(name, number), key_of(request)
        if Scope.MANAGE not in key.scopes and not was_given_to(key.assistant, name):
            raise Http404(_("The assistant “%s” does not have this skill.") % key.assistant)
        return HttpResponse(version_yaml(version), _YAML)


def find_release(number: str) -> Release:
    if (release := release_named(number)) is None:
        raise Http404(_("There is no such release yet."))
    return release


def assistant_of(request: Request) -> str:
    key, asked = key_of(request), query_of(RecipientQuery, request)["assistant"]
    if asked not in ("", key.assistant) and Scope.MANAGE not in key.scopes:
        raise PermissionDenied(_("This key belongs to the assistant “%s”.") % key.assistant)
    return str(asked or key.assistant)


def served_catalogue(request: Request) -> Catalogue:
    """Before the first release, `main` has no skills."""
    if live_release() is None and assistant_of(request) == MAIN and not key_of(request).is_staging:
        return live_catalogue(MAIN)
    return _served(request, "live").catalogue


def not_in(release: Release, assistant: str) -> Http404:
    sentence = _(
        "Release %(release)d has no assistant called “%(name)s”. Publish a change that adds it, "
        "or use another assistant's key."
    )
    return Http404(sentence % {"release": release.number, "name": assistant})


def _served(request: Request, number: str) -> Served:
    assistant, is_staging = assistant_of(request), key_of(request).is_staging
    if number == "live" and is_staging and (change := staged_change()):
        if staged := staged_for(change, assistant):
            return staged
        raise Http404(_("The change on staging has no assistant called “%s”.") % assistant)
    talk = query_of(ServingQuery, request)["conversation_id"]
    release = find_release(number)
    follows_trial = number == "live" and talk and not is_staging
    served = served_to(assistant, talk) if follows_trial else released(release, assistant)
    if served is None:
        raise not_in(release, assistant)
    return served


def _serve(request: Request, number: str, form: str, content_type: str = "") -> HttpResponseBase:
    served = _served(request, number)
    rendition = served.rendition(form)
    # Always asked again, so that a runtime behind a cache still follows a rollback.
    headers = {"ETag": f'"{rendition.etag}"', "Cache-Control": "private, no-cache"}
    response = HttpResponse(content_type=content_type or rendition.content_type, headers=headers)
    reply = get_conditional_response(request._request, headers["ETag"], response=response)
    if reply is None or reply is response:
        reply, response.content = response, rendition.content()
        notes = [say(note)[:500] for note in rendition.notes[:_MOST_NOTES]]
        reply["X-Export-Notes"] = json.dumps(notes)
    # On a 304 too, since releases and trials come and go while a file stays the same.
    reply["X-Release"] = served.number
    if isinstance(served, Staged):
        reply["X-Staged-Change"] = served.change.pk
    trial = running_canary() if number == "live" and not key_of(request).is_staging else None
    if trial and released(trial.canary, assistant_of(request)):
        reply["X-Canary-Release"], reply["X-Canary-Share"] = trial.canary_id or 0, trial.share
    return reply
