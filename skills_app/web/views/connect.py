"""A key and code to paste, and word of what has arrived."""

import json
from importlib.resources import files
from string import Template

from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache

from skills_app.actions.admin.setup import create_key
from skills_app.actions.guards import require_admin
from skills_app.core.catalogue import MAIN
from skills_app.models.setup import DEFAULT_SCOPES
from skills_app.queries.assistants import keyable_assistants
from skills_app.queries.catalogue import live_release
from skills_app.queries.health import drifts
from skills_app.queries.setup import assistants_heard_from
from skills_app.web.forms.settings import ConnectForm
from skills_app.web.http import Request, own_address, posted, refusals_shown_on
from skills_app.web.once import show_once, shown_once

_AGENTS_SHOWN = 20


@never_cache
def connect(request: Request) -> HttpResponse:
    require_admin(request.user)
    context = {
        "agents": assistants_heard_from()[:_AGENTS_SHOWN],
        "drifts": drifts(),
    }
    if request.htmx:
        return render(request, "settings/agents.html", context)
    first = request.GET.get("assistant", MAIN)
    form = ConnectForm(posted(request), keyable_assistants().values(), first)
    if form.is_valid():
        with refusals_shown_on(form):
            name = form.cleaned_data["name"]
            key = create_key(scopes=DEFAULT_SCOPES, actor=request.user, **form.cleaned_data)
            address = own_address(request)
            return show_once(request, request.path, console_url=address, key=key, agent=name)
    snippets = _snippets(**made) if (made := shown_once(request)) else {}
    page = {"form": form, "snippets": snippets, "live": live_release()}
    return render(request, "settings/connect.html", context | page)


def _snippets(console_url: str, key: str, agent: str) -> dict[str, str]:
    # A JSON string is also a Python one, whatever the name holds.
    quoted = json.dumps(agent, ensure_ascii=False)
    return {
        file.name.partition(".")[0]: Template(file.read_text("utf-8"))
        .substitute(console_url=console_url, key=key)
        .replace('"my-agent"', quoted)
        for file in (files("skills_app") / "connect").iterdir()
    }
