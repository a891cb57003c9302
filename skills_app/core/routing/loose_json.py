"""JSON as models write it: perhaps fenced, or with a stray comma or quote."""

import json
from typing import Any

# Repairing is slow on long text, and no real answer is this long.
LONGEST_REPAIRED = 20_000


class Unreadable(ValueError):
    pass


def read_json(text: str) -> Any:
    from json_repair import repair_json

    try:
        try:
            found = json.loads(text)
        except ValueError:
            # Where the repair finds nothing, it gives an empty value.
            if not (found := repair_json(text[:LONGEST_REPAIRED], return_objects=True)):
                raise
        # Neither NaN nor half an emoji can be stored.
        json.dumps(found, allow_nan=False, ensure_ascii=False).encode()
    except (ValueError, RecursionError) as error:
        raise Unreadable from error
    return found
