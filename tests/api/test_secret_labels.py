from tests.support.caller import Caller, error_of

KEY = "sk-proj-" + "Yb3dE9fGh1JkLm4NoPq7RsTu0VwXy2Za5Bc8"


def test_a_key_in_a_title_or_a_system_prompt_is_refused(owner):
    assert error_of(owner.patch("skills/refund_order", {"title": KEY})) == (409, "secret")
    change = owner.post("changes", {"title": "Prompt"}).json()["id"]
    refusal = owner.patch(f"changes/{change}/router", {"system_prompt": f"Use {KEY}"})
    assert error_of(refusal) == (409, "router") and KEY not in refusal.text


def test_an_empty_id_does_not_stand_for_everyone(shop):
    assert error_of(Caller("read-traces").get("traces", user_id="")) == (400, "invalid")
