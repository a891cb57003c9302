"""Which replies to "Shall I go ahead?" are a yes."""

from random import Random

import pytest

from skills_app.core.routing.agreement import is_yes
from skills_app.core.skill import Definition, Skill


def skill(name, title=""):
    return Skill(name=name, title=title, definition=Definition())


def table(**kinds):
    return {kind: [each.strip() for each in text.split("|")] for kind, text in kinds.items()}


CANCEL = skill("cancel_order", "Cancel an order"), {"order": "A-1042", "notify": True}
YES = table(
    plain="""yes | Yes. | YES! | ｙｅｓ | y | yep | Yeah | yup | ok | OK. | okay | Sure
        | Sure thing | Alright | All right then | Absolutely | Of course | Definitely | Correct
        | Confirm | Confirmed | Agreed | Perfect | Fine by me | No problem | Please""",
    sentences="""Yes I confirm | Sounds good | Sounds good to me, thanks | Looks good!
        | I agree | That's right | Yes, that’s correct | Oh yes
        | Yes, I want to proceed | Yes, that is what I want | Go ahead | Please go ahead
        | Yes please | Please do | Do it | Let's do it | Go for it | Please proceed
        | Yes, I'm sure | Yes I do | That works | OK, thank you very much | Yes, that's the one
        | Yes - go ahead | That would be great | No problem, go ahead | Yes, you can go ahead
        | Yes please do it now | Yes, please confirm""",
    restated="""Yes, cancel it | yes cancel | Yes, please cancel the order
        | Go ahead and cancel it | Yes, cancel order A-1042 | Yes, A-1042
        | Yes I want to cancel it | ok cancel it please | Cancel it, yes
        | Please proceed with the cancellation | Yes, cancel my order, thanks""",
    chinese="""是 | 是的 | 好 | 好的 | 好啊 | 好吧 | 对 | 对的 | 对对对 | 行 | 可以 | 可以的
        | 确认 | 确定 | 我确认 | 同意 | 没问题 | 没错 | 嗯嗯 | 当然可以 | 要 | 继续 | 请继续
        | 执行吧 | 好的，谢谢 | 好的～ | 确认无误 | 好的麻烦了 | OK好的 | 確認 | 沒問題，謝謝""",
    chinese_restated="""是的，取消吧 | 确认取消 | 是的，我确定要取消 | 好的，把订单取消吧
        | 好的，帮我取消 | 对，取消这个订单
        | 确定取消订单 | 是的，请取消订单 A-1042 | 好，那就取消吧 | 取消吧，确定""",
    signs="👍 | 👍🏽 | ok 👌 | Yes ✅ | ✔️ | yes :) | 好的😊",
)
NOT_YES = table(
    questions="""sure? | ok? | OK?! | yes? | yes⁇ | ¿ok | ok؟ | ok ❓ | yes‽ | are you sure
        | is it ok | Yes, can you cancel it | ok what happens next | do I confirm
        | Please confirm | 确定？ | 可以？ | 可以吗 | 好么 | 是吗 | 是吧 | 对吧 | 好不好
        | 是不是 | 行不行 | 你确定 | 请确认 | 可以取消吧 | 是取消吧 | 确定要取消吗 | 那订单呢""",
    hedges="""maybe | I think so | yes I guess | probably yes | ok... | yes…
        | ok and then | ok . . . | 好的那
        | hmm ok
        | not sure | sure, whatever | yeah right | ok I'll think about it | 可以吧 | 应该可以
        | 也许 | 好的。。。 | 嗯…… | 好的我想想 | 大概是""",
    conditions="""yes if it's free | ok but not yet | yes, unless it has shipped | ok, tomorrow
        | Yes, after the refund | ok wait | yes as long as I get my money | sure, later
        | ok, ask first | 好的，但是等一下 | 如果免费就可以 | 可以，明天再说 | 好，先别取消""",
    negations="""no | not ok | yes no | yeah, no | no, yes | ok don't | yes, don't cancel it
        | no, problem | absolutely not | of course not | I don't confirm | I do not agree
        | that's not right | incorrect | ok stop | ok never mind | please don't | I'm fine
        | I'm good, thanks | that's okay, thanks | 不 | 不是 | 不好 | 不可以 | 不确定 | 不行
        | 不对 | 当然不 | 好了 | 行了 | 好的，不用了 | 好，算了 | 取消确认 | cancel confirm
        | ok cancel the cancel""",
    changes="""yes, B-2077 | yes, cancel B-2077 | yes, A-10420 | yes, A-1042 and B-2077
        | yes, both | yes cancel them | yes, cancel my other order | ok, refund it
        | yes, order it | please correct | yes, change it | yes and don't notify me
        | 好的，改成 B-2077 | 是的，退款吧 | 对，全部取消""",
    signs='ok 👎 | 👎 | yes ❌ | sure 🙄 | ok 🤔 | yes 😡 | ok :( | sure /s | ~~yes~~ | "yes" | 🙂',
    other=""" | . | thanks | 谢谢 | 的 | hello | yesterday | okra | surely you jest | 好贵
        | 对不起 | 要多久 | 行李 | cancel | cancel it | 取消 | Cancel order A-1042 | A-1042
        | yes\0""",
)
AGREEING = [reply for replies in YES.values() for reply in replies]
SPOILERS = (
    "? ？ ... 👎 🤔 not don't never but if unless maybe later wait only except instead B-2077 2 "
    "不 别 没 吗 但是 如果 也许 等等 明天 改"
)


@pytest.mark.parametrize("kind", YES)
def test_natural_agreement_is_a_yes(kind):
    assert [reply for reply in YES[kind] if not is_yes(reply, *CANCEL)] == []


@pytest.mark.parametrize("kind", NOT_YES)
def test_nothing_else_is(kind):
    assert [reply for reply in NOT_YES[kind] if is_yes(reply, *CANCEL)] == []


@pytest.mark.parametrize(
    ("named", "agrees", "does_not"),
    [
        (["refund_order"], "好的，退款吧", "是的，取消吧"),
        (["refund_order"], "Yes, refund it", "OK, cancel it"),
        (["orderCancel"], "Yes, cancel it", "Yes, order it"),
        (["cancel_refund"], "Yes, cancel the refund", "Yes, refund it"),
        (["reject_refund"], "Yes, reject it", "Yes, refund it"),
        (["stop_payment"], "Yes, stop payment", "OK, stop"),
        (["change_address"], "Yes, change address", "Yes, change it"),
        (["s1", "申请退货"], "好的，退货吧", "好的，换货吧"),
        (["s2", "催发货"], "是的，催发货", "是的，取消吧"),
        (["s3", "Pay (.*) # now"], "Yes, pay it", "Yes, pay half"),
    ],
)
def test_a_yes_may_repeat_only_the_skills_own_action(named, agrees, does_not):
    assert (is_yes(agrees, skill(*named)), is_yes(does_not, skill(*named))) == (True, False)


@pytest.mark.parametrize("reply", ["yes, 4", "yes, 400", "yes -40", "yes 40.5", "yes 40,40"])
def test_a_yes_may_repeat_only_the_calls_own_number(reply):
    refund = skill("refund")
    assert is_yes("yes, refund 40", refund, {"amount": 40})
    assert not is_yes("yes, 40", refund, {"amount": 25, "order": 40})
    assert not is_yes(reply, refund, {"amount": 40})


def test_one_word_of_doubt_anywhere_spoils_any_yes():
    random = Random(13)
    for _ in range(3000):
        words = ", ".join(random.sample(AGREEING, random.randint(1, 3))).split()
        words.insert(random.randint(0, len(words)), random.choice(SPOILERS.split()))
        assert not is_yes(" ".join(words), *CANCEL), words


def test_case_and_spacing_spoil_no_yes():
    random = Random(13)
    for reply in AGREEING:
        written = "".join(random.choice([each.upper(), each.lower()]) for each in reply)
        written = written.replace(" ", random.choice(["  ", "\n", "\u3000"]))
        assert is_yes(
            f" {written}{random.choice(['!', '。', ' '])}\n".replace(".。", "。"), *CANCEL
        )
