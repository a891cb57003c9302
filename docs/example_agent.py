"""A shop's agent in a terminal, for the skills of `skill-console demo`.

Make a key in the console, then:

    SKILL_CONSOLE_KEY=... python docs/example_agent.py http://127.0.0.1:8000

Try "Where is my order A-1042?", then "Cancel order B-2077" and "yes".
"""

import sys
from uuid import uuid4

from skills_app.runtime import Call, Failure, Result, Runtime

ORDERS = {"A-1042": "with the courier", "B-2077": "being packed"}

skills = Runtime(sys.argv[1], agent="example-agent")


def order_of(call: Call) -> str:
    number = call.arguments["order_number"]
    if number not in ORDERS:
        # The customer gets the reply that the skill's owner wrote for "nothing found".
        raise Failure("S3001")
    return number


@skills.handler("track_parcel", timeout=5)
def track_parcel(call: Call) -> Result:
    number = order_of(call)
    return Result({"state": ORDERS[number]}, f"Order {number} is {ORDERS[number]}.")


# This skill changes data, so the handler runs only after the customer has said yes.
@skills.handler("cancel_order")
def cancel_order(call: Call) -> str:
    number = order_of(call)
    if ORDERS[number] != "being packed":
        raise Failure("S4001")
    ORDERS[number] = "cancelled"
    return f"Order {number} is cancelled."


def chat() -> None:
    conversation_id, messages = uuid4().hex, []
    for line in filter(None, map(str.strip, sys.stdin)):
        messages.append({"role": "user", "content": line})
        turn = skills.route(messages, conversation_id=conversation_id, user_id="customer-1")
        results = turn.run()
        reply = " ".join(result.summary for result in results) or turn.reply
        messages.append({"role": "assistant", "content": reply})
        print(reply, flush=True)
        if results and all(result.meta["status"] == "ok" for result in results):
            skills.complete(turn.id)


if __name__ == "__main__":
    chat()
