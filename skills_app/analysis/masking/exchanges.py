"""A stored turn as people may see it."""

from typing import Any

import regex

from skills_app.analysis.masking import mask, mask_id, mask_value
from skills_app.analysis.masking.calls import arguments_in, rewritten
from skills_app.core.conversation import Conversation
from skills_app.core.decision import Source
from skills_app.core.trace import Exchange

# What could be part of a name, an address or a password.
_TELLING = regex.compile(r"\p{Lu}\p{Ll}+|\p{Han}{2}|[a-zA-Z]*+[0-9]\w+")
_MOST_TELLING = 100


def masked(exchange: Exchange) -> Exchange:
    """Without personal data. Messages keep their lengths, so every span still fits."""
    return masked_beside(exchange, None)[0]


def masked_beside(exchange: Exchange, other: Any) -> tuple[Exchange, Any]:
    """The exchange and other data from its conversation, read together and `masked`."""
    conversation, decision = exchange.conversation, exchange.decision
    # All at once, so that a password that was stated is hidden wherever it is repeated.
    said, earlier, arguments, result, runs, error, *words, other = mask_value(
        [
            [each.content for each in conversation.messages],
            arguments_in(conversation.messages),
            [call.arguments for call in decision.calls],
            exchange.result,
            [[run.result, [run.failure]] for run in exchange.runs],
            decision.error and decision.error.args,
            *([each] for each in (decision.reason, decision.reply, exchange.failure)),
            [exchange.answer],
            other,
        ]
    )
    [reason], [reply], [failure], [answer] = words
    messages = (
        each.replace(name=mask_id(each.name)) if each.name else each
        for each in rewritten(conversation.messages, said, earlier)
    )
    calls = (
        call.replace(arguments=given, sources=_masked_names(call.sources))
        for call, given in zip(decision.calls, arguments, strict=True)
    )
    error = decision.error and decision.error.replace(args=error)
    hidden = exchange.replace(
        conversation=conversation.replace(messages=tuple(messages)),
        decision=decision.replace(calls=tuple(calls), reason=reason, reply=reply, error=error),
        result=result,
        failure=failure,
        runs=tuple(
            run.replace(result=gave, failure=why)
            for run, (gave, [why]) in zip(exchange.runs, runs, strict=True)
        ),
        answer=answer,
        misfits=tuple(map(mask, exchange.misfits)),
        misfits_apart=tuple(tuple(map(mask, each)) for each in exchange.misfits_apart),
    )
    return hidden, other


def masked_latest(conversation: Conversation) -> str:
    """For a list, which has time only for the messages that could give a word of it away."""
    if not (latest := conversation.latest):
        return ""
    texts, place = [each.content for each in conversation.messages], conversation.latest_index or 0
    found = _TELLING.findall(latest, overlapped=not latest.isascii())
    words = {latest.strip(), *found[:_MOST_TELLING]}
    telling = {at for at, text in enumerate(texts) if any(word in text for word in words)}
    # Each is read with the question that it answers.
    read = [text if telling & {at, at + 1} else "" for at, text in enumerate(texts)]
    return str(mask_value(read)[place])


def _masked_names(sources: dict[str, Source]) -> dict[str, Source]:
    return {
        mask(name): source.replace(parts=_masked_names(source.parts)) if source.parts else source
        for name, source in sources.items()
    }
