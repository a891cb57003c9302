"""A console that has been used a little in every way, so that its tables have rows to lose."""

from django.contrib.auth.hashers import PBKDF2PasswordHasher

from skills_app.actions.admin.setup import create_key
from skills_app.actions.releases.uploads import stage_upload
from skills_app.analysis.evaluation.result import Rate
from skills_app.core.routing.protocols import Reply
from skills_app.models import Alert, Change, DismissedOverlap, Endpoint, EvalCase, ModelReply, Skill
from tests.support.cast import person
from tests.support.page_steps import GREEDY, approve, propose, publish
from tests.support.traffic import PHONE, report, routed, sent
from tests.support.visitor import do_queued_runs

PASSWORD = "a password for tests"
AWKWARD = 'Says when a refund will reach the bank. 退款 "no" \\u0000 🙂 <b>'


def use_the_shop():
    """Leaves release 2 live, 3 rolled back, 4 on trial and a change in review. Returns a key."""
    teams = ["Logistics", "After-sales"]
    owner, reviewer = person("owner", "editor", teams), person("reviewer", "reviewer", teams)
    hashed = PBKDF2PasswordHasher().encode(PASSWORD, "salt-for-tests-of-backups", iterations=1)
    admin = person("admin", is_superuser=True, password=hashed)
    publish(owner, reviewer)
    publish(owner, reviewer, AWKWARD, "refund_status")
    reviewer.post("/releases/2/roll-back", reason="Too wordy.", seen_live=3)
    approve(reviewer, propose(owner, "Changes the address. 修改收货地址。", "change_address"))
    reviewer.press("25 in 100 conversations")
    propose(owner, GREEDY)
    case = EvalCase.objects.first()
    owner.open(f"/cases/{case.pk}").press("Retire", change=Change.objects.first().pk)
    owner.post(f"/cases/{case.pk}/sentences")
    trace = sent(f"Ring {PHONE} about A-1042", arguments={"order": "A-1042"}, user_id="u1")
    report(person("support", is_support=True), trace, "none")
    routed("我的包裹在哪里？")
    do_queued_runs()
    stage_upload([], ("c.csv", b"message,skill\nHi,none"), owner=None, actor=owner.user)
    first, second = Skill.objects.all()[:2]
    DismissedOverlap.objects.create(first=first, second=second, author=owner.user)
    Alert.objects.create(skill=first, release_id=2, previous_id=1, before=Rate(), after=Rate())
    Endpoint.objects.create(name="local", base_url="http://127.0.0.1:9/v1", model="m")
    ModelReply.objects.create(key="request", reply=Reply())
    return create_key("Agent", ["releases", "read-traces"], actor=admin.user)
