"""A person at the pages, who reads text, follows links and presses buttons. No scripts run."""

from urllib.parse import urlencode, urljoin

from bs4 import BeautifulSoup
from django.test import Client

from skills_app.actions.runs.execute import execute_run
from skills_app.core.finding import Finding
from skills_app.i18n import say
from skills_app.models import EvalRun, RunState, Study
from skills_app.tasks import run_study


def do_queued_runs():
    for pk in EvalRun.objects.filter(state=RunState.QUEUED).values_list("pk", flat=True):
        execute_run(pk)
    for pk in Study.objects.filter(state=RunState.QUEUED).values_list("pk", flat=True):
        run_study(pk)


def words(element):
    return " ".join(element.get_text().split())


class Visitor:
    def __init__(self, user=None):
        self.user, self.client, self.url = user, Client(enforce_csrf_checks=True), "/"
        if user:
            self.client.force_login(user)

    def another_tab(self):
        return Visitor(self.user).open(self.url)

    def open(self, url, **headers):
        return self._land(self.client.get(urljoin(self.url, url), follow=True, headers=headers))

    def reload(self):
        return self.open(self.url)

    def follow(self, label):
        links = [a for a in self.page.select("main a") if words(a).startswith(label)]
        assert links, f"No link “{label}” in: {self.text}"
        return self.open(links[0]["href"])

    def press(self, label, /, **typed):
        """Sends the button's form as the page filled it in, with `typed` laid over it."""
        buttons = [each for each in self.page.select("button") if words(each) == label]
        assert buttons, f"No button “{label}” in: {self.text}"
        button = buttons[0]
        form = (
            self.page.find(id=button["form"]) if button.get("form") else button.find_parent("form")
        )
        data = self.fields(form) | typed
        if button.get("name"):
            data[button["name"]] = button.get("value", "")
        url = urljoin(self.url, button.get("formaction") or form.get("action", ""))
        if form.get("method") != "post":
            return self.open(f"{url.partition('?')[0]}?{urlencode(data, doseq=True)}")
        return self.post(url, **data)

    def post(self, url, /, **data):
        """Also for requests that no page offers to this person."""
        if "csrftoken" not in self.client.cookies:
            self.client.get("/session")
        headers = {"X-CSRFToken": self.client.cookies["csrftoken"].value, "Referer": self.url}
        return self._land(self.client.post(url, data, follow=True, headers=headers))

    def fields(self, form):
        data = {}
        for field in form.select("input[name], textarea[name], select[name]"):
            kind = field.get("type")
            if field.find_parent("template") or field.has_attr("disabled") or kind == "file":
                continue
            if kind in ("checkbox", "radio") and not field.has_attr("checked"):
                continue
            if field.name == "select":
                option = field.find("option", selected=True) or field.find("option")
                value = option.get("value", option.text)
            elif field.name == "textarea":
                value = field.text.removeprefix("\n").replace("\n", "\r\n")
            else:
                value = field.get("value", "on" if kind == "checkbox" else "")
            data.setdefault(field["name"], []).append(value)
        return data

    def all(self, selector):
        return [words(each) for each in (self.page.main or self.page).select(selector)]

    def values(self, selector):
        return [each["value"] for each in self.page.select(selector)]

    def says(self, code, /, **args):
        """Whether the page holds the sentence for this code, however that is worded."""
        return " ".join(say(Finding.of(code, **args)).split()) in self.text

    @property
    def text(self):
        return words(self.page.main or self.page)

    @property
    def buttons(self):
        return self.all("button, .button")

    def _land(self, response):
        self.response, self.status = response, response.status_code
        if "html" in response["Content-Type"]:
            self.url = response.wsgi_request.get_full_path()
            self.page = BeautifulSoup(response.content, "html.parser")
        return self
