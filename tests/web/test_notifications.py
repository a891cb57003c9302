from skills_app.core.finding import Finding
from skills_app.i18n import say
from tests.support import steps

WANTED = "owner asks for a review of “Track a parcel”."


def told(visitor):
    """Newest first."""
    return visitor.another_tab().open("/notifications").all("li > a")


def test_unread_ones_show_on_home_until_opened_or_marked(owner, reviewer):
    url = steps.review_page(steps.in_review(owner))
    assert "Notifications 1" in reviewer.open("/").page.aside.get_text()
    assert reviewer.follow(WANTED).url == url
    assert "Unread notifications" not in reviewer.open("/").text

    reviewer.open(url).press("Approve")
    owner.open("/")
    reviewer.press("Publish")
    # The release came after the page was drawn, so it has not been seen.
    owner.press("Mark all as read")
    assert "reviewer published" in owner.text and "reviewer approved" not in owner.text
    assert len(told(owner)) == 2


def test_the_page_words_each_notification_newest_first(owner, reviewer):
    steps.published(owner, reviewer)
    about = {"who": "reviewer", "change": "Track a parcel"}
    assert told(owner) == [
        say(Finding.of("news_published", release=2, **about)),
        say(Finding.of("news_approved", **about)),
    ]
