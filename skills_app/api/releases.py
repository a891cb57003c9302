"""What runtimes fetch."""

import json

from django.http import Http404, HttpResponse, HttpResponseBase
from django.utils.cache import get_conditional_response
from django.utils.translation import gettext as _
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.views import APIView

from skills_app.core.catalogue import MAIN
from skills_app.formats.skills.export import FORMATS
from skills_app.i18n import say
from skills_app.models import Release, Scope
from skills_app.queries import lookup
from skills_app.queries.deployments import running_canary
from skills_app.queries.exports import export_release, release_named, version_yaml

_YAML = "application/yaml; charset=utf-8"
_MOST_NOTES = 10


class ForRuntimes(APIView):
    scopes = {"GET": Scope.RELEASES}


class ReleaseYaml(ForRuntimes):
    @extend_schema(
        operation_id="release_yaml", responses={(200, "application/yaml"): dict, 304: None}
    )
    def get(self, request: Request, number: str) -> HttpResponseBase:
        """The stored bytes of release `number`, which may be `live`."""
        file = find_release(number).files.defer("yaml").get(assistant=MAIN)
        # Always asked again, so that a runtime behind a cache still follows a rollback.
        headers = {"ETag": f'"{file.etag}"', "Cache-Control": "private, no-cache"}
        response = HttpResponse(content_type=_YAML, headers=headers)
        reply = get_conditional_response(request._request, headers["ETag"], response=response)
        if reply is None or reply is response:
            reply, response.content = response, bytes(file.yaml)
        # On a 304 too, since a canary comes and goes while live stays the same.
        if number == "live" and (trial := running_canary()):
            reply["X-Canary-Release"], reply["X-Canary-Share"] = trial.canary_id or 0, trial.share
        return reply


class ReleaseExport(ForRuntimes):
    @extend_schema(operation_id="release_export", responses={(200, "*/*"): OpenApiTypes.ANY})
    def get(self, request: Request, number: str, form: str) -> HttpResponse:
        """The header `X-Export-Notes` lists, as JSON, what the format cannot carry."""
        if form not in FORMATS:
            raise Http404(_("There is no such format. Use one of: %s.") % ", ".join(FORMATS))
        exported = export_release(find_release(number), MAIN, form)
        content = exported.as_one_file()
        headers = {
            "X-Export-Notes": json.dumps(
                [say(note)[:500] for note in exported.notes[:_MOST_NOTES]]
            ),
        }
        return HttpResponse(content, exported.content_type, headers=headers)


class VersionYaml(ForRuntimes):
    @extend_schema(operation_id="version_yaml", responses={(200, "application/yaml"): dict})
    def get(self, request: Request, name: str, number: str) -> HttpResponse:
        version = lookup.version_numbered(name, number)
        return HttpResponse(version_yaml(version), _YAML)


def find_release(number: str) -> Release:
    if (release := release_named(number)) is None:
        raise Http404(_("There is no such release yet."))
    return release
