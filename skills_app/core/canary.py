"""Which conversations get a release that is being tried on a share of them."""

import hashlib


def is_in_canary(conversation_id: str, release: int, share: int) -> bool:
    """`share` is a percentage. Widening it keeps in every conversation that was in.

    The release is part of the hash, so that the same customers are not the first to meet every
    canary. A conversation with no id could not be kept on one release, so it stays on live.
    """
    hashed = hashlib.sha256(f"{release}:{conversation_id}".encode(errors="replace")).digest()
    return bool(conversation_id) and int.from_bytes(hashed[:8]) % 100 < share
