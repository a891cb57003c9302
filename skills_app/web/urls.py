"""Every page needs a sign-in unless its view says otherwise. Views check roles."""

from django.contrib.auth import views as auth
from django.urls import path, register_converter
from django.urls.converters import StringConverter
from django.utils.translation import gettext_lazy as _

from skills_app.web.views import (
    accounts,
    cases,
    changes,
    editor,
    home,
    imports,
    people,
    playground,
    releases,
    review,
    runs,
    settings,
    skills,
    traces,
)


class TableKind(StringConverter):
    regex = "csv|xlsx"


register_converter(TableKind, "table")

_PASSWORD_PAGE = {
    "template_name": "accounts/form.html",
    "success_url": "/",
    "extra_context": {"title": _("Choose a password"), "button": _("Save password")},
}

urlpatterns = [
    path("", home.home, name="home"),
    path("sign-in", accounts.sign_in, name="sign-in"),
    path("sign-in/demo", accounts.demo_sign_in, name="demo-sign-in"),
    path("sign-out", auth.LogoutView.as_view(), name="sign-out"),
    path("session", accounts.session, name="session"),
    path("first-admin/<token>", accounts.first_admin, name="first-admin"),
    path("password", auth.PasswordChangeView.as_view(**_PASSWORD_PAGE), name="password"),
    path(
        "password/<uidb64>/<token>",
        auth.PasswordResetConfirmView.as_view(post_reset_login=True, **_PASSWORD_PAGE),
        name="set-password",
    ),
    path("skills", skills.skill_list, name="skills"),
    path("new-skill", skills.new_skill, name="new-skill"),
    path("skills/<name>", skills.skill_page, name="skill"),
    path("skills/<name>/diff", skills.skill_diff, name="skill-diff"),
    path("skills/<name>/edit", skills.edit_skill, name="edit-skill"),
    path("skills/<name>/rename", skills.rename_skill, name="rename-skill"),
    path("skills/<name>/retire", skills.retire_skill, name="retire-skill"),
    path("versions/<int:pk>.yaml", skills.download_version, name="download-version"),
    path("versions/<int:pk>/restore", skills.restore_version, name="restore-version"),
    path("changes", changes.change_list, name="changes"),
    path("changes/<int:pk>", changes.change_page, name="change"),
    path("changes/<int:pk>/router", changes.edit_router, name="router"),
    path("changes/<int:pk>/discard", changes.discard, name="discard"),
    path("changes/<int:pk>/cases/<int:case>/drop", changes.drop_case_edit, name="drop-case-edit"),
    path("changes/<int:pk>/skills/<name>", editor.editor, name="editor"),
    path("changes/<int:pk>/skills/<name>/schema", editor.edit_schema, name="schema"),
    path("changes/<int:pk>/skills/<name>/merge", changes.merge_draft, name="merge"),
    path("changes/<int:pk>/skills/<name>/drop", changes.drop_draft, name="drop-draft"),
    path("changes/<int:pk>/try", editor.try_message, name="try"),
    path("changes/<int:pk>/compare", runs.compare, name="compare"),
    path("changes/<int:pk>/estimate", runs.estimate_page, name="estimate"),
    path("changes/<int:pk>/ask", review.request_review, name="request-review"),
    path("changes/<int:pk>/review", review.review_page, name="review"),
    path("changes/<int:pk>/publish", review.publish_change, name="publish"),
    path("runs/<int:pk>", runs.run_page, name="run"),
    path("runs/<int:pk>.<table:kind>", runs.download_results, name="download-results"),
    path("runs/<int:pk>/progress", runs.progress, name="progress"),
    path("runs/<int:pk>/cancel", runs.cancel, name="cancel-run"),
    path("runs/<int:pk>/cases/<int:case>", runs.result_page, name="result"),
    path("cases", cases.case_list, name="cases"),
    path("cases.<table:kind>", cases.download_cases, name="download-cases"),
    path("cases/template.<table:kind>", cases.download_template, name="case-template"),
    path("cases/coverage", cases.coverage, name="coverage"),
    path("cases/new", cases.new_case, name="new-case"),
    path("cases/<int:pk>", cases.case_page, name="case"),
    path("cases/<int:pk>/retire", cases.retire_case, name="retire-case"),
    path("import", imports.upload, name="import"),
    path("import/<int:pk>", imports.preview, name="import-preview"),
    path("releases", releases.release_list, name="releases"),
    path("releases/<int:pk>", releases.release_page, name="release"),
    path("releases/<int:pk>/export", releases.export_page, name="export"),
    path("releases/<int:pk>/export/<form>", releases.download_release, name="download-release"),
    path("releases/<int:pk>/roll-back", releases.roll_back_page, name="roll-back"),
    path("traces", traces.trace_list, name="traces"),
    path("traces.<table:kind>", traces.download_traces, name="download-traces"),
    path("traces/<int:pk>", traces.trace_page, name="trace"),
    path("traces/<int:pk>/report", traces.report_trace, name="report"),
    path("traces/<int:pk>/make-test", traces.make_test, name="make-test"),
    path("traces/<int:pk>/run-again", traces.run_again, name="run-again"),
    path("traces/<int:pk>/erase", traces.erase_customer, name="erase-customer"),
    path("reports", traces.report_list, name="reports"),
    path("reports/<int:pk>/dismiss", traces.dismiss_report, name="dismiss-report"),
    path("playground", playground.playground, name="playground"),
    path("settings", settings.routing, name="settings"),
    path("settings/models", settings.endpoint_list, name="endpoints"),
    path("settings/models/new", settings.endpoint_page, name="new-endpoint"),
    path("settings/models/forget", settings.drop_replies, name="drop-replies"),
    path("settings/models/<int:pk>", settings.endpoint_page, name="endpoint"),
    path("settings/models/<int:pk>/use", settings.use_endpoint, name="use-endpoint"),
    path("settings/keys", settings.key_list, name="keys"),
    path("settings/keys/<int:pk>/revoke", settings.revoke_key, name="revoke-key"),
    path("settings/rules", settings.rules, name="rules"),
    path("settings/people", people.people_list, name="people"),
    path("settings/people/new", people.person_page, name="new-person"),
    path("settings/people/<int:pk>", people.person_page, name="person"),
    path("settings/people/<int:pk>/link", people.password_link, name="password-link"),
    path("settings/teams/new", people.owner_page, name="new-owner"),
    path("settings/teams/<int:pk>", people.owner_page, name="owner"),
]
