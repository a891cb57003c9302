"""A chat model that routes the shop's messages by one word in each."""

from tests.support.model_server import choose

WORDS = {
    "parcel": "track_parcel",
    "deliver": "track_parcel",
    "refund": "refund_status",
    "地址": "change_address",
    "account": "close_account",
}


def by_keyword(request):
    fits = (
        skill for word, skill in WORDS.items() if word in request.message and skill in request.shown
    )
    return choose(request, next(fits, None))
