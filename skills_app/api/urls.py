from django.urls import path, re_path
from drf_spectacular.renderers import OpenApiJsonRenderer
from drf_spectacular.views import SpectacularAPIView

from skills_app.api import catalogue, changes, drafts, errors, releases, traces

_RELEASE = r"^releases/(?P<number>live|[0-9]{1,9})"
# pydantic's schemas have the type "null", which OpenAPI 3.0 lacks.
_SCHEMA = SpectacularAPIView.as_view(
    renderer_classes=[OpenApiJsonRenderer], custom_settings={"OAS_VERSION": "3.1.0"}
)

urlpatterns = [
    path("schema", _SCHEMA),
    re_path(rf"{_RELEASE}\.yaml$", releases.ReleaseYaml.as_view()),
    re_path(rf"{_RELEASE}/roll-back$", releases.RollBack.as_view()),
    re_path(rf"{_RELEASE}/(?P<form>[a-z-]+)$", releases.ReleaseExport.as_view()),
    path("route", traces.Route.as_view()),
    path("traces", traces.Traces.as_view()),
    path("skills", catalogue.Skills.as_view()),
    path("skills/<str:name>/<str:number>.yaml", releases.VersionYaml.as_view()),
    path("cases", catalogue.Cases.as_view()),
    path("changes", changes.Changes.as_view()),
    path("changes/<int:pk>", changes.OneChange.as_view()),
    path("changes/<int:pk>/skills", drafts.ChangeSkills.as_view()),
    path("changes/<int:pk>/skills/<str:name>", drafts.ChangeSkill.as_view()),
    path("changes/<int:pk>/skills/<str:name>/retire", drafts.ChangeSkillRetire.as_view()),
    path("changes/<int:pk>/discard", changes.ChangeDiscard.as_view()),
    path("changes/<int:pk>/runs", changes.ChangeRuns.as_view()),
    path("changes/<int:pk>/review-request", changes.ChangeReviewRequest.as_view()),
    path("changes/<int:pk>/reviews", changes.ChangeReviews.as_view()),
    path("changes/<int:pk>/publish", changes.ChangePublish.as_view()),
    path("runs/<int:pk>", changes.OneRun.as_view()),
    path("runs/<int:pk>/cancel", changes.RunCancel.as_view()),
    re_path(r"", errors.no_such_route),
]
