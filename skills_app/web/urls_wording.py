"""Suggested wording and test ideas."""

from django.urls import URLPattern, path

from skills_app.web.views import ideas, suggestions

urlpatterns: list[URLPattern] = [
    path("changes/<int:pk>/skills/<name>/suggest", suggestions.suggest, name="suggest"),
    path("skills/<name>/ideas", ideas.ideas_page, name="ideas"),
]
