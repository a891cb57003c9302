from django.urls import include, path

from skills_app.api.releases import health

urlpatterns = [
    path("healthz", health),
    path("api/v1/", include("skills_app.api.urls")),
    path("", include("skills_app.web.urls")),
]
