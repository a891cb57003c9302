"""Settings: webhooks, and how deliveries went."""

from django.conf import settings
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST

from skills_app.actions.guards import require_admin
from skills_app.actions.notifications import webhooks
from skills_app.actions.notifications.deliveries import MOST_TRIES
from skills_app.i18n import say
from skills_app.queries import lookup
from skills_app.queries.notifications import deliveries, failed_emails, last_tries
from skills_app.web.forms.webhooks import WebhookForm
from skills_app.web.http import Request, posted, refusals_shown_on
from skills_app.web.once import show_once, shown_once

_SHOWN = 20


def webhook_list(request: Request) -> HttpResponse:
    require_admin(request.user)
    context = {
        "webhooks": last_tries(),
        "sends_email": settings.SENDS_EMAIL,
        "has_links": bool(settings.CONSOLE_URL),
        "failed_emails": failed_emails()[:_SHOWN],
        "most_tries": MOST_TRIES,
    }
    return render(request, "webhooks/list.html", context)


@never_cache
@sensitive_post_parameters()
def webhook_page(request: Request, pk: int | None = None) -> HttpResponse:
    require_admin(request.user)
    form = WebhookForm(posted(request), instance=lookup.webhook(pk) if pk else None)
    webhook = form.instance
    if shown := shown_once(request):
        return render(request, "webhooks/secret.html", {"webhook": webhook, **shown})
    if form.is_valid():
        with refusals_shown_on(form):
            if made := webhooks.save_webhook(webhook, actor=request.user, **form.secrets):
                return show_once(request, webhook.get_absolute_url(), secret=made)
            messages.success(request, _("Saved."))
            return redirect(webhook)
    context = {
        "form": form,
        "webhook": webhook,
        "deliveries": deliveries(webhook)[:_SHOWN] if pk else (),
        "most_tries": MOST_TRIES,
    }
    return render(request, "webhooks/webhook.html", context)


@require_POST
def send_test(request: Request, pk: int) -> HttpResponse:
    require_admin(request.user)
    webhook = lookup.webhook(pk)
    if failure := webhooks.send_test(webhook, actor=request.user).failure:
        messages.error(request, _("The test did not arrive. %s") % say(failure))
    else:
        messages.success(request, _("The test arrived."))
    return redirect(webhook)


@require_POST
def delete_webhook(request: Request, pk: int) -> HttpResponse:
    require_admin(request.user)
    webhooks.delete_webhook(lookup.webhook(pk), actor=request.user)
    return redirect("webhooks")
