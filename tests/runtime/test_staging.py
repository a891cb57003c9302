"""The library follows the change on staging, edit by edit."""

from skills_app.actions.changes.changes import discard, open_change
from skills_app.actions.changes.drafts import retire
from skills_app.actions.changes.staging import stage
from skills_app.models import Skill
from tests.runtime.shop import names
from tests.support.caller import create_key


def test_a_staging_key_gets_each_edit_and_then_live_again(shop, connect, caplog):
    live, staging = connect(), connect(key=create_key("--staging"))
    stage(change := open_change("Fewer", actor=shop.admin), actor=shop.admin)
    retire(change, Skill.objects.get(name="cancel_order"), actor=shop.admin)
    assert live.refresh()
    assert staging.refresh()
    assert names(live) - names(staging) == {"cancel_order"}
    discard(change, actor=shop.admin)
    assert staging.refresh()
    assert names(staging) == names(live)
    assert not [each for each in caplog.records if each.name.startswith("skills_app.runtime")]
