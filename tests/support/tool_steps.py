"""A conversation's steps, in the shape of chat completions."""

import json


def user(text):
    return {"role": "user", "content": text}


def called(*calls, content=None):
    """Each call is an id, a skill's name and its arguments."""
    made = [
        {"id": id, "type": "function", "function": {"name": name, "arguments": json.dumps(given)}}
        for id, name, given in calls
    ]
    return {"role": "assistant", "content": content, "tool_calls": made}


def result(id, content):
    return {"role": "tool", "content": content, "tool_call_id": id}


LOOKED_UP = [
    user("Cancel order A-1042 if it has not left."),
    called(("c1", "track_parcel", {"order": "A-1042"})),
    result("c1", "Not sent yet."),
]
