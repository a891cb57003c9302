import json

import pytest
from django.core.management import CommandError

from skills_app.core.catalogue import DEFAULT_EMBEDDER
from skills_app.core.embedders import ACCURATE_ENGLISH, MANY_LANGUAGES, QUICK_ENGLISH
from skills_app.core.finding import ProviderError
from skills_app.providers.embedders import check_embedder, open_embedder
from skills_app.providers.model_folders import ModelFolder
from tests.support.desk import WHERE, open_desk
from tests.support.model_server import Response, html_page, http_error, in_turn, word_vectors

desk = pytest.fixture(open_desk)
ENDPOINT = ("--embedder", "openai:words")


@pytest.fixture(scope="module")
def encoder():
    try:
        check_embedder(DEFAULT_EMBEDDER)
    except ProviderError:
        pytest.skip("The default embedder cannot be downloaded.")
    return "--embedder", DEFAULT_EMBEDDER


def embedded(desk):
    return [text for request in desk.server.requests for text in request.body["input"]]


def test_an_endpoint_embeds_each_text_once(desk):
    assert desk.evaluate(*ENDPOINT, model="")["accuracy"] == 1
    assert desk.server.requests[0].body["model"] == "words"
    assert WHERE[0] in embedded(desk)
    desk.server.requests.clear()
    edited = desk.catalogue(opening_hours={"description": "Says when we close."})
    desk.evaluate(*ENDPOINT, model="", catalogue=edited)
    assert embedded(desk) == ["opening hours: Says when we close."]


def test_the_endpoints_vectors_decide(desk):
    def synonyms(request):
        texts = [text.replace("包裹", "parcel delivery ") for text in request.body["input"]]
        request.body["input"] = texts
        return word_vectors(request)

    desk.server.embed, case = synonyms, ("包裹", "track_parcel")
    assert desk.decide(model="", case=case)["skill"] == "none"
    assert desk.decide(*ENDPOINT, model="", case=case)["skill"] == "track_parcel"


def test_batches_shrink_for_a_server_that_takes_ten_texts(desk):
    too_many = http_error(400, "batch size is invalid, it should not be larger than 10")
    desk.server.embed = lambda r: too_many if len(r.body["input"]) > 10 else word_vectors(r)
    cases = [(f"Where is parcel {n}?", "track_parcel") for n in range(25)]
    assert desk.evaluate(*ENDPOINT, model="", cases=cases)["accuracy"] == 1


@pytest.mark.parametrize(
    ("reply", "said"),
    [
        (http_error(500, "Out of memory"), "Out of memory"),
        (http_error(400, "Bad header sk-for-tests"), r"Bad header \*\*\*"),
        (html_page(), "one vector for each text"),
        (Response({"data": [{"index": 0, "embedding": [1.0]}]}), "one vector for each text"),
        (Response({"error": {"message": "Overloaded"}}), "one vector for each text"),
    ],
)
def test_a_failing_endpoint_is_never_replaced_by_another_embedder(desk, reply, said):
    desk.server.embed = in_turn(reply)
    with pytest.raises(CommandError, match=said):
        desk.evaluate(*ENDPOINT, model="")


def test_a_model_that_changed_behind_its_name_is_noticed(desk):
    desk.evaluate(*ENDPOINT, model="")
    desk.server.embed = in_turn(Response({"data": [{"index": 0, "embedding": [1.0, 0.0]}]}))
    with pytest.raises(CommandError, match="has changed"):
        desk.evaluate(*ENDPOINT, model="", cases=[("Something new", "none")])


@pytest.mark.parametrize(
    ("name", "said"), [("no-such-model", "no embedder called"), ("folder:{}", "no embedder in")]
)
def test_an_unknown_embedder_is_bad_input(desk, name, said):
    with pytest.raises(CommandError, match=said):
        desk.evaluate("--embedder", name.format(desk.folder), model="")


def test_the_encoder_matches_by_meaning(desk, encoder):
    case = ("My package is late in the mail", "track_parcel")
    assert not desk.decide(model="", case=case)["passed"]
    assert desk.decide(*encoder, model="", case=case)["passed"]


def test_the_english_encoder_leaves_chinese_results_as_they_are(desk, encoder):
    catalogue = desk.catalogue(
        play_music={"description": "Plays music", "examples": [{"user": "播放一首歌"}]},
        rate_book={"description": "Rates a book", "examples": [{"user": "给这本书打五分"}]},
    )
    cases = [
        ("播放 The Book of Love", "play_music"),
        ("给 Music for Chameleons 打五分", "rate_book"),
    ]
    plain = desk.evaluate(model="", catalogue=catalogue, cases=cases)
    assert desk.evaluate(*encoder, model="", catalogue=catalogue, cases=cases) == plain


def test_a_model_is_given_the_prefixes_that_it_was_trained_with(desk):
    desk.evaluate("--embedder", "openai:intfloat/multilingual-e5-large", model="")
    assert {
        f"query: {WHERE[0]}",
        "query: Has parcel Z-9999 shipped?",
        "passage: opening hours: Lists the opening hours of each store.",
    } <= set(embedded(desk))


def folder_with(path, files):
    for name, content in files.items():
        (path / name).parent.mkdir(parents=True, exist_ok=True)
        (path / name).write_text(json.dumps(content))
    return ModelFolder(path)


@pytest.mark.parametrize(
    ("settings", "pooling"),
    [
        ({}, "MEAN"),
        ({"pooling_mode_cls_token": True, "pooling_mode_mean_tokens": False}, "CLS"),
        ({"pooling_mode": "lasttoken"}, "LAST_TOKEN"),
    ],
)
def test_a_folder_is_pooled_as_it_says(tmp_path, settings, pooling):
    assert folder_with(tmp_path, {"1_Pooling/config.json": settings}).pooling == pooling


def test_a_pooling_that_cannot_be_done_is_not_replaced_by_another(tmp_path):
    files = {"model.onnx": "", "tokenizer.json": {}}
    folder_with(tmp_path, files | {"1_Pooling/config.json": {"pooling_mode_max_tokens": True}})
    with pytest.raises(ProviderError, match="max_tokens"):
        check_embedder(f"folder:{tmp_path}")


def test_a_folders_own_prefixes_count_over_those_of_its_name(tmp_path):
    path, prompts = tmp_path / "e5-small-v2", {"prompts": {"query": "q: ", "document": "d: "}}
    assert ModelFolder(path).prefixes == ("query: ", "passage: ")
    assert folder_with(path, {"config_sentence_transformers.json": prompts}).prefixes == (
        "q: ",
        "d: ",
    )


def test_only_a_multilingual_embedder_is_given_chinese(tmp_path):
    vocabulary = {chr(0x4E00 + at): at for at in range(2000)}
    folder_with(tmp_path, {"model.onnx": "", "tokenizer.json": {"model": {"vocab": vocabulary}}})
    names = (QUICK_ENGLISH, ACCURATE_ENGLISH, MANY_LANGUAGES, f"folder:{tmp_path}")
    reads = [open_embedder(name, cache_folder=None).reads("我的包裹在哪") for name in names]
    assert reads == [False, False, True, True]


def test_a_weak_match_across_scripts_is_not_marked_down_for_its_spelling(desk):
    def vectors(request):
        rows = [
            [0.3, 0, 0.95] if text == "包裹" else [1, 0, 0] if "parcel" in text else [0, 1, 0]
            for text in request.body["input"]
        ]
        return Response({"data": [{"index": at, "embedding": row} for at, row in enumerate(rows)]})

    desk.server.embed = vectors
    assert desk.decide(*ENDPOINT, model="", case=("包裹", "track_parcel"))["passed"]
