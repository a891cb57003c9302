"""Who may reach each address. One that is missing here fails the test."""

from skills_app.models import Scope

ADMIN = {"admin"}
TEAM = {"owner", *ADMIN}
EDITORS = {"neighbour", *TEAM}
COMPARERS = {"reviewer", *TEAM}
AUTHORS = {"reviewer", *EDITORS}
STAFF = {"support", *AUTHORS}
EVERYONE = {"no role", *STAFF}
# An admin's key with every scope, and a key with one scope for each that needs no person.
WHOLE_KEY = {"key: all"}
KEYS = {*WHOLE_KEY, *(f"key: {scope}" for scope in Scope.values if scope != "manage")}
OUTSIDERS = {"anonymous", *KEYS}
ANYONE = EVERYONE | OUTSIDERS
# As this console is set up: not the demo, no provider or mail server, no sign-in half done.
NOBODY = set()

PAGES = {
    "account_login account_reset_password_done account_reset_password_from_key": ANYONE,
    "mfa_authenticate": ANYONE,
    "first-admin single-sign-on openid_connect_callback account_reset_password": NOBODY,
    "mfa_deactivate_totp mfa_view_recovery_codes": NOBODY,
    "profile account_change_password account_set_password account_reauthenticate": EVERYONE,
    "mfa_index mfa_activate_totp mfa_reauthenticate": EVERYONE,
    "home guide session skills skill skill-diff download-version download-draft": EVERYONE,
    "changes change compare canary overlaps study-progress tuning contest": EVERYONE,
    "review run download-results progress result cases download-cases case-template": EVERYONE,
    "length coverage case releases release export download-release settings assistant": EVERYONE,
    "traces download-traces trace report make-test reports report-page playground": STAFF,
    "health skill-health sentences replay": STAFF,
    "new-case import ideas build-tests type-tests": AUTHORS,
    "new-skill new-assistant boundary": EDITORS,
    "estimate": COMPARERS,
    "rename-skill router editor schema merge request-review suggest split": TEAM,
    "roll-back": {"reviewer", *ADMIN},
    "endpoints new-endpoint endpoint keys rules connect": ADMIN,
    "people new-person person new-owner owner new-level level": ADMIN,
    "notifications": EVERYONE,
    "notification": {"reviewer"},
    "erase-customer secrets": ADMIN,
    "webhooks new-webhook webhook audit download-audit audit-event": ADMIN,
    "set-up-assistant": ADMIN,
    "sources new-source source": ADMIN,
    "import-preview": {"owner"},
}
BUTTONS = {
    "account_logout language": ANYONE,
    "demo-sign-in": NOBODY,
    "read-notifications": EVERYONE,
    "withdraw-secret second-step-off delete-level test-webhook delete-webhook": ADMIN,
    "delete-endpoint check-source delete-source": ADMIN,
    "try make-test run-again trace-sentences case-sentences": STAFF,
    "answer-offer case cancel-study label-replayed": AUTHORS,
    "edit-skill retire-skill restore-version retire-case settings": EDITORS,
    "compare cancel-run publish replay tuning contest": COMPARERS,
    "set-share promote end-canary": {"reviewer", *ADMIN},
    "take-suggestion take-side presence": TEAM,
    "stage unstage remove-in-change drop-assistant-edit": TEAM,
    "assistant remove-assistant": EDITORS,
    "answer-way": ADMIN,
    "measure-agreement": AUTHORS,
    "dismiss-alert": COMPARERS,
    "discard drop-draft drop-case-edit dismiss-report dismiss-overlap likely": TEAM,
    "trace erase-customer erase-case drop-replies use-endpoint revoke-key password-link": ADMIN,
}


def scope(name):
    return {f"key: {name}", *WHOLE_KEY}


# Here a person is someone with a `manage` key. WHOLE_KEY gets in wherever an admin does.
ROUTES = {
    "GET /healthz, GET schema, GET docs": ANYONE,
    "GET /metrics": scope("metrics"),
    "POST route": scope("route"),
    "POST traces, PATCH traces, POST /v1/traces": scope("send-traces"),
    "GET traces, GET traces.{kind}, GET traces/{number}": scope("read-traces"),
    """GET skills, GET skills/{name}/{number}.yaml,
    GET releases/{number}.yaml, GET releases/{number}/{form}""": scope("releases"),
    """GET me, PATCH me, GET inbox, GET notifications, POST notifications/read, GET teams,
    GET levels, GET catalogue, GET starters, GET router, GET overlaps, GET skills/{name},
    GET skills/{name}/versions, GET skills/{name}/diff,
    GET releases, GET releases/{number}, GET releases/{number}/differences, GET deployments,
    GET canary, GET coverage, GET length,
    GET cases, GET cases.{kind}, GET cases/template.{kind}, GET cases/{pk},
    GET changes, GET changes/{pk}, GET changes/{pk}/router, GET changes/{pk}/skills,
    GET changes/{pk}/skills/{name}, GET changes/{pk}/cases, GET changes/{pk}/runs,
    GET changes/{pk}/differences, GET changes/{pk}/skills/{name}.yaml,
    GET changes/{pk}/reviews, POST changes/{pk}/reviews, GET changes/{pk}/tuning,
    GET changes/{pk}/contest, GET runs/{pk}, GET runs/{pk}/results, GET runs/{pk}/results.{kind},
    GET runs/{pk}/results/{case}, GET studies/{pk}""": EVERYONE,
    """POST traces/{number}/report, POST traces/{number}/make-test, POST traces/{number}/run-again,
    POST traces/{number}/sentences, POST cases/{pk}/sentences, GET sentences/{pk}, GET reports,
    GET reports/{pk},
    GET playground, POST playground, GET health, GET health/skills, GET skills/{name}/health,
    GET traces/{number}/excerpt, GET alerts, GET changes/{pk}/replay""": STAFF,
    """POST cases, PATCH cases/{pk}, POST imports, POST traces/{number}/label,
    GET skills/{name}/ideas, POST skills/{name}/ideas, POST skills/{name}/ideas/take,
    GET test-set, POST test-set, POST test-set/answers, POST test-set/undo,
    POST studies/{pk}/cancel""": AUTHORS,
    """POST changes,
    POST overlaps/{name}/{other}/boundary/try,
    GET overlaps/{name}/{other}/boundary, POST overlaps/{name}/{other}/boundary""": EDITORS,
    """GET changes/{pk}/estimate, POST changes/{pk}/runs, POST runs/{pk}/cancel,
    POST changes/{pk}/replay, POST changes/{pk}/tuning, POST changes/{pk}/contest,
    POST changes/{pk}/publish, POST alerts/{pk}/dismiss""": COMPARERS,
    """PATCH skills/{name}, PATCH changes/{pk}/router, POST changes/{pk}/skills,
    PATCH changes/{pk}/skills/{name}, DELETE changes/{pk}/skills/{name},
    POST changes/{pk}/skills/{name}/retire, POST changes/{pk}/skills/{name}/restore,
    GET changes/{pk}/skills/{name}/merge, POST changes/{pk}/skills/{name}/merge,
    POST changes/{pk}/skills/{name}/advice, POST changes/{pk}/skills/{name}/likely,
    GET changes/{pk}/skills/{name}/suggestion, POST changes/{pk}/skills/{name}/suggestion,
    POST changes/{pk}/skills/{name}/suggestion/take, PATCH changes/{pk}/cases/{case},
    DELETE changes/{pk}/cases/{case}, POST changes/{pk}/cases/{case}/retire,
    POST changes/{pk}/skills/{name}/split,
    POST changes/{pk}/tuning/take, POST changes/{pk}/contest/take,
    POST changes/{pk}/review-request, POST changes/{pk}/discard, POST reports/{pk}/dismiss,
    PUT overlaps/{name}/{other}/dismissal, DELETE overlaps/{name}/{other}/dismissal""": TEAM,
    """POST releases/{number}/roll-back, POST releases/{number}/share,
    POST releases/{number}/promote, POST releases/{number}/end-trial""": {"reviewer", *ADMIN},
    "GET assistants, GET assistants/{assistant}, GET changes/{pk}/assistants/{assistant}": EVERYONE,
    """PUT changes/{pk}/assistants/{assistant}, DELETE changes/{pk}/assistants/{assistant},
    POST changes/{pk}/assistants/{assistant}/drop, PUT changes/{pk}/staging,
    DELETE changes/{pk}/staging""": TEAM,
    "PUT way": ADMIN,
    "GET assistants/{assistant}/agreement": EVERYONE,
    "POST assistants/{assistant}/agreement": AUTHORS,
    "GET assistants/{assistant}/set-up, POST assistants/{assistant}/set-up": ADMIN,
    # An upload is its author's alone.
    "GET imports/{pk}, PUT imports/{pk}/columns, POST imports/{pk}/confirm": {"owner"},
    "PUT imports/{pk}/encoding, PUT imports/{pk}/choices": {"owner"},
    """GET sources, POST sources, GET sources/{source}, PATCH sources/{source},
    DELETE sources/{source}, POST sources/{source}/sync""": ADMIN,
    """GET people, POST people, GET people/{pk}, PATCH people/{pk}, POST teams, PATCH teams/{pk},
    POST levels, PATCH levels/{key}, DELETE levels/{key}, GET endpoints, POST endpoints,
    DELETE endpoints/{name},
    GET endpoints/{name}, PATCH endpoints/{name}, POST endpoints/{name}/use, POST connection-tests,
    GET replies, DELETE replies, GET keys, POST keys, POST keys/{pk}/revoke, GET agents,
    GET rules, PATCH rules, GET webhooks, POST webhooks, GET webhooks/{pk}, PATCH webhooks/{pk},
    DELETE webhooks/{pk}, POST webhooks/{pk}/test, GET deliveries, GET audit, GET audit.{kind},
    GET secrets, POST secrets/{pk}/withdraw,
    GET audit/{pk}, POST traces/{number}/erase, POST cases/{pk}/erase, POST erasures""": ADMIN,
    "POST people/{pk}/password-link, DELETE people/{pk}/second-step": WHOLE_KEY,
}
ALLOWED = {route.strip(): who for routes, who in ROUTES.items() for route in routes.split(",")}
