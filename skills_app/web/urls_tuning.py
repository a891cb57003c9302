"""Replaying traffic against a change, and tuning its router."""

from django.urls import URLPattern, path

from skills_app.web.views import replay, tuning

urlpatterns: list[URLPattern] = [
    path("changes/<int:pk>/replay", replay.replay_page, name="replay"),
    path("changes/<int:pk>/replay/label", replay.label, name="label-replayed"),
    path("changes/<int:pk>/tuning", tuning.tuning_page, name="tuning"),
    path("changes/<int:pk>/tuning/take", tuning.take_suggestion, name="take-suggestion"),
    path("changes/<int:pk>/tuning/models", tuning.contest_page, name="contest"),
    path("changes/<int:pk>/tuning/models/take", tuning.take_side, name="take-side"),
]
