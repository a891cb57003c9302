"""Two parameters of a kind are often the ends of something: a stay, a transfer, a range."""

import re
from typing import NamedTuple

from skills_app.core.origins.words import stems


class End(NamedTuple):
    # Words in such a parameter's name.
    names: frozenset[str]
    # Words that lead up to its value.
    leads: re.Pattern[str]


OPENING = End(
    stems("from start begin departure depart outbound leaving pickup in checkin origin source"),
    re.compile(
        r"\b(?:from|since|between|start\w*|begin\w*|leav\w+|depart\w*|pick\w*|check\w* in)\b"
        "|从|开始|出发|入住"
    ),
)
CLOSING = End(
    stems("to end until return inbound dropoff out checkout destination target"),
    re.compile(
        r"(?:\b(?:to|into|until|till|through)(?: the| my)? |- ?|[到至成])$"
        r"|\b(?:return\w*|back|end\w*|drop\w*|check\w* out)\b|结束|返回|返程|退房"
    ),
)
LOWEST = End(
    stems("min minimum"),
    re.compile(r"\b(?:at least|over|above|(?<!no )more than)\b|至少|最低|(?<!不)[高大]于"),
)
HIGHEST = End(
    stems("max maximum"),
    re.compile(
        r"\b(?:at most|under|below|(?<!no )less than|no more than|up to)\b"
        "|最多|最高|不超过|(?<!不)[低小]于"
    ),
)
ENDS = (OPENING, CLOSING, LOWEST, HIGHEST)
