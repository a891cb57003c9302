"""`demo --language zh`, as people start it."""

import re
from http.cookiejar import CookieJar
from urllib.parse import urlencode
from urllib.request import HTTPCookieProcessor, ProxyHandler, build_opener

import pytest

from skills_app.models import Change, Report, Trace
from tests.i18n.reader import CHINESE, Reader
from tests.support.served import served
from tests.support.visitor import do_queued_runs


class Browser:
    """One that asks for English."""

    def __init__(self, url):
        self.url = url
        self.opener = build_opener(ProxyHandler({}), HTTPCookieProcessor(CookieJar()))
        self.opener.addheaders = [("Accept-Language", "en-GB,en;q=0.9")]

    def open(self, path, **form):
        if form:
            form["csrfmiddlewaretoken"] = re.search(r'token" value="(\w+)"', self.page)[1]
        with self.opener.open(self.url + path, urlencode(form).encode() or None, 30) as reply:
            self.page = reply.read().decode()
        return self.page


@pytest.mark.slow
def test_it_opens_in_chinese_in_a_folder_of_its_own_with_no_download(tmp_path):
    with served(tmp_path, "demo", "--language", "zh", HF_HUB_OFFLINE="1") as demo:
        browser = Browser(demo.url)
        assert "产品负责人" in browser.open("/")
        assert "订单 DD773152 已经寄回" in browser.open("/sign-in/demo", username="support")
        browser.open("/me")
        browser.open("/me", name="客服", language="en")
        assert "order DD773152 was sent back" in browser.open("/")
    assert [path.name for path in tmp_path.iterdir()] == ["demo-zh"]
    assert not list(tmp_path.rglob("*.onnx"))


@pytest.mark.usefixtures("chinese_shop")
def test_its_story_can_be_followed_from_the_complaint_to_the_fix():
    support, owner, reviewer = (Reader(name, CHINESE) for name in ("support", "owner", "reviewer"))
    assert Report.objects.count() == 1
    assert "修复" in reviewer.open(f"/changes/{Change.objects.latest('pk').pk}/review").text
    moved = support.open(Trace.objects.get(key="sent-1").get_absolute_url()).text
    assert all(origin in moved for origin in ("客户说的", "客户之前说过", "照抄了技能自带的示例"))

    support.open("/traces?search=DD773152").follow("订单 DD773152")
    assert "助手选择了“查物流”" in support.text
    support.follow("Wrong? Report").press("Send the report", skill="refund_status")

    # As the home page suggests.
    owner.open("/skills/track_parcel").press("Edit")
    line = {"TOTAL_FORMS": 2, "1-text": "寄回去的退货到了没有", "1-instead": "refund_status"}
    typed = {f"not_for-{key}": value for key, value in line.items()}
    owner.press("Compare with live", summary="查询快递到哪了。", **typed)
    do_queued_runs()
    url = owner.reload().follow("Ask for review").press("Send to the reviewers").url
    reviewer.open(url).press(
        "Approve", comment="Rare.", accepted=reviewer.values("[name=accepted]")
    )
    reviewer.press("Publish")
    assert "已在发布版 2 修复" in support.reload().text
