"""Whatever a page does, a route does too, and for the same people."""

from tests.sweeps.filled import ALL_PAGES
from tests.sweeps.table import ALLOWED, BUTTONS, PAGES

# Signing in and out, which a key does not need, code to copy, the guides, and who has a page open.
BROWSER_ONLY = """account_login account_logout account_reset_password account_reset_password_done
    account_reset_password_from_key account_change_password account_set_password
    account_reauthenticate mfa_authenticate mfa_reauthenticate mfa_index mfa_activate_totp
    mfa_deactivate_totp mfa_view_recovery_codes first-admin single-sign-on openid_connect_callback
    demo-sign-in session presence language guide"""

CHANGE, DRAFT = "changes/{pk}", "changes/{pk}/skills/{name}"
RELEASE, TRACE = "releases/{number}", "traces/{number}"
ROUTE_FOR = {
    "home": "GET inbox",
    "set-up-assistant": "POST assistants/{assistant}/set-up",
    "measure-agreement": "POST assistants/{assistant}/agreement",
    "profile": "PATCH me",
    "notifications": "GET notifications",
    "read-notifications": "POST notifications/read",
    "skills": "GET catalogue",
    "skill": "GET skills/{name}",
    "skill-diff": "GET skills/{name}/diff",
    "rename-skill": "PATCH skills/{name}",
    "ideas": "GET skills/{name}/ideas",
    "new-skill edit-skill retire-skill restore-version retire-case": "POST changes",
    "overlaps": "GET overlaps",
    "boundary": "POST overlaps/{name}/{other}/boundary",
    "dismiss-overlap": "PUT overlaps/{name}/{other}/dismissal",
    "changes": "GET changes",
    "change": f"GET {CHANGE}/skills",
    "router": f"PATCH {CHANGE}/router",
    "new-assistant assistant remove-assistant": "POST changes",
    "remove-in-change": f"DELETE {CHANGE}/assistants/{{assistant}}",
    "drop-assistant-edit": f"POST {CHANGE}/assistants/{{assistant}}/drop",
    "answer-way": "PUT way",
    "stage": f"PUT {CHANGE}/staging",
    "unstage": f"DELETE {CHANGE}/staging",
    "discard": f"POST {CHANGE}/discard",
    "drop-case-edit": f"DELETE {CHANGE}/cases/{{case}}",
    "editor schema": f"PATCH {DRAFT}",
    "download-draft": f"GET {DRAFT}.yaml",
    "merge": f"POST {DRAFT}/merge",
    "drop-draft": f"DELETE {DRAFT}",
    "likely": f"POST {DRAFT}/likely",
    "suggest": f"POST {DRAFT}/suggestion",
    "replay": f"POST {CHANGE}/replay",
    "tuning": f"POST {CHANGE}/tuning",
    "take-suggestion": f"POST {CHANGE}/tuning/take",
    "contest": f"POST {CHANGE}/contest",
    "take-side": f"POST {CHANGE}/contest/take",
    "compare": f"POST {CHANGE}/runs",
    "estimate": f"GET {CHANGE}/estimate",
    "request-review": f"POST {CHANGE}/review-request",
    "review": f"POST {CHANGE}/reviews",
    "publish": f"POST {CHANGE}/publish",
    "run progress": "GET runs/{pk}",
    "download-results": "GET runs/{pk}/results.{kind}",
    "result": "GET runs/{pk}/results/{case}",
    "cancel-run": "POST runs/{pk}/cancel",
    "study-progress": "GET studies/{pk}",
    "cancel-study": "POST studies/{pk}/cancel",
    "sentences": "GET sentences/{pk}",
    "case-sentences": "POST cases/{pk}/sentences",
    "cases": "GET cases",
    "length": "GET length",
    "split": f"POST {DRAFT}/split",
    "coverage": "GET coverage",
    "build-tests": "POST test-set",
    "answer-offer": "POST test-set/answers",
    "type-tests": "POST cases",
    "download-cases": "GET cases.{kind}",
    "case-template": "GET cases/template.{kind}",
    "new-case": "POST cases",
    "case": "PATCH cases/{pk}",
    "import": "POST imports",
    "import-preview": "POST imports/{pk}/confirm",
    "releases": "GET releases",
    "release export": f"GET {RELEASE}",
    "roll-back": f"POST {RELEASE}/roll-back",
    "secrets": "GET secrets",
    "withdraw-secret": "POST secrets/{pk}/withdraw",
    "canary": "GET canary",
    "set-share": f"POST {RELEASE}/share",
    "promote": f"POST {RELEASE}/promote",
    "end-canary": f"POST {RELEASE}/end-trial",
    "health": "GET health",
    "skill-health": "GET skills/{name}/health",
    "dismiss-alert": "POST alerts/{pk}/dismiss",
    "report": f"POST {TRACE}/report",
    "make-test": f"POST {TRACE}/make-test",
    "label-replayed": f"POST {TRACE}/label",
    "run-again": f"POST {TRACE}/run-again",
    "trace-sentences": f"POST {TRACE}/sentences",
    "erase-customer": f"POST {TRACE}/erase",
    "erase-case": "POST cases/{pk}/erase",
    "reports": "GET reports",
    "report-page": "GET reports/{pk}",
    "dismiss-report": "POST reports/{pk}/dismiss",
    "playground try": "POST playground",
    "settings": "GET router",
    "connect": "GET agents",
    "endpoints new-endpoint": "POST endpoints",
    "endpoint": "PATCH endpoints/{name}",
    "use-endpoint": "POST endpoints/{name}/use",
    "drop-replies": "DELETE replies",
    "keys": "POST keys",
    "revoke-key": "POST keys/{pk}/revoke",
    "rules": "PATCH rules",
    "new-level": "POST levels",
    "level": "PATCH levels/{key}",
    "delete-endpoint": "DELETE endpoints/{name}",
    "delete-level": "DELETE levels/{key}",
    "people new-person": "POST people",
    "person": "PATCH people/{pk}",
    "new-owner": "POST teams",
    "owner": "PATCH teams/{pk}",
    "webhooks new-webhook": "POST webhooks",
    "sources new-source": "POST sources",
    "source": "PATCH sources/{source}",
    "check-source": "POST sources/{source}/sync",
    "delete-source": "DELETE sources/{source}",
    "webhook": "PATCH webhooks/{pk}",
    "test-webhook": "POST webhooks/{pk}/test",
    "delete-webhook": "DELETE webhooks/{pk}",
    "audit": "GET audit",
    "download-audit": "GET audit.{kind}",
    "audit-event": "GET audit/{pk}",
}
# For other people, since a scope decides, or the page is one person's own.
OTHER_REACH = {
    "download-version": "GET skills/{name}/{number}.yaml",
    "download-release": f"GET {RELEASE}/{{form}}",
    "traces": "GET traces",
    "download-traces": "GET traces.{kind}",
    "trace": f"GET {TRACE}",
    "password-link": "POST people/{pk}/password-link",
    "second-step-off": "DELETE people/{pk}/second-step",
    "notification": "POST notifications/read",
}


def by_page(table):
    return {name: value for names, value in table.items() for name in names.split()}


def test_every_page_has_a_route():
    routes = by_page(ROUTE_FOR | OTHER_REACH)
    assert routes.keys() == ALL_PAGES.keys() - set(BROWSER_ONLY.split())
    assert set(routes.values()) <= ALLOWED.keys()


def test_a_route_lets_in_the_same_people_as_its_page():
    seeing, pressing = by_page(PAGES), by_page(BUTTONS)
    for page, route in by_page(ROUTE_FOR).items():
        first, second = (seeing, pressing) if route.startswith("GET") else (pressing, seeing)
        assert ALLOWED[route] == first.get(page, second.get(page)), page
