"""People, and their teams."""

from django.conf import settings
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from skills_app.actions.admin.accounts import make_password_link, reset_second_factor
from skills_app.actions.admin.people import save_owner, save_person
from skills_app.actions.guards import require_admin
from skills_app.api.access import ForAdmins, actor_of, require_every_scope
from skills_app.api.inputs import ModelBody, Named, body_of, filled
from skills_app.api.paging import PageQuery, paged
from skills_app.api.shapes import Shape, list_of, reply
from skills_app.models import Owner, Role, User
from skills_app.queries import lookup
from skills_app.queries.people import (
    people_with_roles,
    teams,
    teams_by_role,
)


class PersonFields(ModelBody):
    is_admin = serializers.BooleanField(source="is_superuser", required=False)
    editor = serializers.ListField(child=Named(Owner), required=False, help_text="Teams' names.")
    reviewer = serializers.ListField(child=Named(Owner), required=False)

    class Meta:
        model = User
        fields = [
            *("username", "name", "email", "editor", "reviewer"),
            *("is_support", "may_reveal", "is_admin", "is_active"),
        ]


class TeamFields(ModelBody):
    class Meta:
        model = Owner
        fields = ["name"]


class PersonData(Shape):
    id: int
    username: str
    name: str
    email: str
    editor: list[str]
    reviewer: list[str]
    is_support: bool
    may_reveal: bool
    is_admin: bool
    is_active: bool


class TeamData(Shape):
    id: int
    name: str


class PasswordLink(Shape):
    link: str
    """Whoever holds it can become this person."""


class People(ForAdmins):
    @extend_schema(parameters=[PageQuery], responses=list_of(PersonData))
    def get(self, request: Request) -> Response:
        return paged(request, people_with_roles(), ("id",), person_data)

    @extend_schema(request=PersonFields, responses={201: PersonData})
    def post(self, request: Request) -> Response:
        """They get in by a password link, or by single sign-on with their `email`."""
        return reply(_saved(User(), request), 201)


class OnePerson(ForAdmins):
    @extend_schema(responses=PersonData)
    def get(self, request: Request, pk: int) -> Response:
        return reply(person_data(lookup.person_with_roles(pk)))

    @extend_schema(request=PersonFields, responses=PersonData)
    def patch(self, request: Request, pk: int) -> Response:
        return reply(_saved(lookup.person(pk), request))


class PersonPasswordLink(ForAdmins):
    @extend_schema(request=None, responses={201: PasswordLink})
    def post(self, request: Request, pk: int) -> Response:
        """An invitation, or a way back in. The key needs every scope."""
        require_every_scope(request)
        path = make_password_link(lookup.person(pk), actor=actor_of(request))
        link = request.build_absolute_uri(settings.CONSOLE_URL + path)
        return reply(PasswordLink(link=link), 201)


class PersonSecondStep(ForAdmins):
    @extend_schema(responses={204: None})
    def delete(self, request: Request, pk: int) -> Response:
        """For someone who has lost their phone and their codes. The key needs every scope."""
        require_every_scope(request)
        reset_second_factor(lookup.person(pk), actor=actor_of(request))
        return Response(status=204)


class Teams(APIView):
    @extend_schema(parameters=[PageQuery], responses=list_of(TeamData))
    def get(self, request: Request) -> Response:
        return paged(request, teams(), ("id",), TeamData.of)

    @extend_schema(request=TeamFields, responses={201: TeamData})
    def post(self, request: Request) -> Response:
        require_admin(actor := actor_of(request))
        team = save_owner(filled(Owner(), TeamFields, request), actor=actor)
        return reply(TeamData.of(team), 201)


class OneTeam(ForAdmins):
    @extend_schema(request=TeamFields, responses=TeamData)
    def patch(self, request: Request, pk: int) -> Response:
        team = filled(lookup.owner(pk), TeamFields, request)
        return reply(TeamData.of(save_owner(team, actor=actor_of(request))))


def person_data(user: User) -> PersonData:
    return PersonData.of(user, is_admin=user.is_superuser, **teams_by_role(user))


def _saved(user: User, request: Request) -> PersonData:
    email, held = user.email, user.roles if user.pk else set()
    sent = body_of(PersonFields, request, user)
    filled(user, PersonFields, request)
    # An address is a way in, by single sign-on or a forgotten password.
    if user.email.lower() != email:
        require_every_scope(request)
    roles = {(pk, role) for pk, role in held if role not in sent}
    roles |= {(team.pk, role) for role in Role.values for team in sent.get(role, ())}
    return person_data(save_person(user, roles=roles, actor=actor_of(request)))
