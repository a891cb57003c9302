"""One of the demo's people, who has chosen a language. Tests name buttons in English."""

from collections import Counter, deque
from urllib.parse import parse_qs, urljoin, urlsplit

from django.urls import resolve
from django.utils import translation

from skills_app.models import User
from tests.support.visitor import Visitor

ENGLISH, CHINESE = "en", "zh-hans"


class Reader(Visitor):
    def __init__(self, username, language):
        User.objects.filter(username=username).update(language=language)
        super().__init__(User.objects.get(username=username))

    def follow(self, label):
        return super().follow(self._in_own_words(label))

    def press(self, label, /, **typed):
        return super().press(self._in_own_words(label), **typed)

    def crawl(self, *starts, alike=2):
        """Opens what links lead to, but only a few addresses of each kind. Yields each address."""
        waiting, seen, kinds = deque(starts), set(starts), Counter()
        while waiting:
            url = waiting.popleft()
            self.open(url)
            assert self.status in (200, 403), url
            yield url
            if self.is_download:
                continue
            for link in self.page.select("a[href], [hx-get]"):
                found = urljoin(self.url, link.get("hx-get") or link["href"]).partition("#")[0]
                if found in seen or not found.startswith("/") or found.startswith("/api/"):
                    continue
                seen.add(found)
                kind = _kind_of(found)
                kinds[kind] += 1
                if kinds[kind] <= alike:
                    waiting.append(found)

    @property
    def is_download(self):
        return "html" not in self.response["Content-Type"]

    def _in_own_words(self, label):
        with translation.override(self.user.language):
            return translation.gettext(label)


def _kind_of(url):
    parts = urlsplit(url)
    match = resolve(parts.path)
    formats = match.kwargs.get("kind"), match.kwargs.get("form")
    return match.url_name, formats, frozenset(parse_qs(parts.query))
