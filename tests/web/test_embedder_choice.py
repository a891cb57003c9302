import pytest

from skills_app.analysis.languages import needs_many_languages
from skills_app.core.catalogue import Catalogue, RouterSettings
from skills_app.core.embedders import MANY_LANGUAGES, QUICK_ENGLISH
from skills_app.core.skill import Definition, Skill, Wording
from skills_app.models import Change
from tests.support import steps

ENGLISH = ["Where is my parcel?", "yes", "A-1042", "refund pls", "Send it to Jürgen in Köln"]


def catalogue(summary="Tracks a parcel.", embedder=QUICK_ENGLISH):
    skill = Skill(name="track", definition=Definition(wording=Wording(summary=summary)))
    return Catalogue(skills=(skill,), router=RouterSettings(embedder=embedder))


@pytest.mark.parametrize("text", ["查询包裹", "¿Dónde está mi pedido?", "Где заказ"])
def test_many_languages_is_suggested_for_descriptions_or_messages_that_are_not_english(text):
    assert needs_many_languages(catalogue(text), ENGLISH)
    assert needs_many_languages(catalogue(), [*ENGLISH, text])
    assert not needs_many_languages(catalogue(text, MANY_LANGUAGES), [text])
    assert not needs_many_languages(catalogue(), [*ENGLISH * 10, text])


def test_an_admin_chooses_an_embedder_or_names_another(admin):
    url = admin.open("/settings").press("Propose a change").url

    def saved(**typed):
        admin.open(url).press("Save in this change", **typed)
        return Change.objects.first().edit_to("main").router.values.get("embedder")

    assert saved(embedder=MANY_LANGUAGES) == MANY_LANGUAGES
    assert not admin.open(url).all("details[open]")
    assert saved(other_embedder="folder:mine") == "folder:mine"
    assert admin.open(url).all("details[open]")
    assert saved(top_k=3) == "folder:mine"
    assert saved(embedder=MANY_LANGUAGES) == MANY_LANGUAGES


def test_the_routing_form_suggests_many_languages_until_it_is_chosen(admin):
    change = steps.drafted(admin, "查询包裹现在到了哪里")
    admin.open(f"{change.get_absolute_url()}/router")
    url, before = admin.url, admin.all("form .notice.warn")
    admin.press("Save in this change", embedder=MANY_LANGUAGES)
    assert before and not admin.open(url).all("form .notice.warn")
