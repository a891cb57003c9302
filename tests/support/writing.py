"""A shop with a conflict between two skills, and a chat model that both routes and writes."""

import json

import yaml
from django.core.management import call_command

from skills_app.analysis.kept_aside import is_kept_aside
from skills_app.models import Endpoint
from tests.support.model_server import by_shared_words, plain_text

WIDE = "Shows where a parcel is, including a return shipment."
TRACKING = [
    "Where is my parcel?",
    "Where is the parcel you sent?",
    "My parcel is late",
    "Has my parcel left?",
    "Where has the parcel got to?",
    "Is the parcel near?",
]
RETURNS = [
    f"{opening} the return shipment{ending}"
    for opening in ("Any news of", "What about", "Tell me about", "Did you get", "Have you seen")
    for ending in ("?", " yet?")
]
REFUNDS = ["When will the money reach my bank?", "The money is not in my bank"]
KEPT_ASIDE = [message for message in (*TRACKING, *RETURNS, *REFUNDS) if is_kept_aside(message)]
SKILLS = [
    {
        "name": "track_parcel",
        "title": "Track a parcel",
        "owner": "Logistics",
        "description": WIDE,
        "parameters": {
            "type": "object",
            "properties": {
                "order": {"type": "string", "pattern": r"^[A-Z]-\d{4}$", "examples": ["A-1042"]}
            },
            "required": ["order"],
        },
        "examples": [{"user": "Can you track my parcel A-1042?", "params": {"order": "A-1042"}}],
    },
    {
        "name": "refund_status",
        "title": "Check a refund",
        "owner": "After-sales",
        "description": "Says when the money for a return will reach the bank.",
    },
]
CASES = [
    *((message, "track_parcel") for message in TRACKING),
    *((message, "refund_status") for message in (*RETURNS, *REFUNDS)),
]


def open_shop(folder, skills=SKILLS, cases=CASES, server=None):
    router = {"embedder": "none"}
    if server:
        Endpoint.objects.create(
            name="local", base_url=server.url, model="tiny", retries=0, concurrency=1
        )
        router |= {"model": "tiny", "endpoint": "local"}
    (folder / "skills.yaml").write_text(yaml.safe_dump({"router": router, "skills": skills}))
    rows = "".join(f'"{message}",{skill}\n' for message, skill in cases)
    (folder / "cases.csv").write_text(f"message,expected_skill\n{rows}", "utf-8")
    call_command("import_skills", folder / "skills.yaml", cases=folder / "cases.csv")


def is_writing(request):
    return not request.tools


def writes(answer):
    """Text is sent as it is, and anything else as JSON."""
    text = answer if isinstance(answer, str) else json.dumps(answer)
    return lambda request: plain_text(text) if is_writing(request) else by_shared_words(request)
