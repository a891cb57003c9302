"""A person's own notifications."""

from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from skills_app.actions.notifications.deliveries import KEPT
from skills_app.actions.notifications.notifications import mark_read
from skills_app.queries import lookup
from skills_app.queries.notifications import notifications_for
from skills_app.web.http import Request, go_back, number, page_of


def notification_list(request: Request) -> HttpResponse:
    context = {
        "page": page_of(request, notifications_for(request.user)),
        "newest_unread": notifications_for(request.user, unread=True).first(),
        "days": KEPT.days,
    }
    return render(request, "notifications/list.html", context)


def open_notification(request: Request, pk: int) -> HttpResponse:
    notification = lookup.notification(request.user, pk)
    mark_read([pk], actor=request.user)
    return redirect(notification.announcement.path)


@require_POST
def read_all(request: Request) -> HttpResponse:
    mark_read(up_to=number(request.POST.get("up_to")), actor=request.user)
    return go_back(request)
