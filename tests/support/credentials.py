"""Made-up secrets, put together as the tests run so that no scanner takes them for real."""

import random
import string


def drawn(length, seed=0, letters=string.ascii_letters + string.digits):
    return "".join(random.Random(seed).choices(letters, k=length))


def pem(kind="RSA PRIVATE KEY", heading=""):
    body = "\n".join([drawn(64, 1), drawn(64, 2), drawn(6, 3) + "=="])
    return f"-----BEGIN {kind}-----\n{heading}{body}\n-----END {kind}-----\n"


KEY = "sk-proj-" + drawn(40)
