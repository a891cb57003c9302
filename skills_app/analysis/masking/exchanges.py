"""A stored turn as people may see it."""

from typing import Any

from skills_app.analysis.masking import mask, mask_id, mask_value
from skills_app.analysis.masking.calls import arguments_in, rewritten
from skills_app.core.decision import Source
from skills_app.core.trace import Exchange


def parts_of(exchange: Exchange) -> list[Any]:
    """All its words and data. Any of them may show that a word in another is personal."""
    messages, decision = exchange.conversation.messages, exchange.decision
    return [
        [each.content for each in messages],
        arguments_in(messages),
        [call.arguments for call in decision.calls],
        exchange.result,
        [[run.result, [run.failure]] for run in exchange.runs],
        decision.error and decision.error.args,
        *([each] for each in (decision.reason, decision.reply, exchange.failure, exchange.answer)),
    ]


def masked(exchange: Exchange) -> Exchange:
    """Without personal data. Messages keep their lengths, so every span still fits."""
    return masked_beside(exchange, None)[0]


def masked_beside(exchange: Exchange, other: Any) -> tuple[Exchange, Any]:
    """The exchange and other data from its conversation, read together and `masked`."""
    conversation, decision = exchange.conversation, exchange.decision
    # All at once, so that a password that was stated is hidden wherever it is repeated.
    said, earlier, arguments, result, runs, error, *words, other = mask_value(
        [*parts_of(exchange), other]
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


def masked_latest(exchange: Exchange) -> str:
    """The customer's latest message as `masked` has it, without the time to mask the rest."""
    messages, place = exchange.conversation.messages, exchange.conversation.latest_index
    if place is None:
        return ""
    with_question = [each.content for each in messages[max(place - 1, 0) : place + 1]]
    return str(mask_value(with_question, beside=parts_of(exchange))[-1])


def _masked_names(sources: dict[str, Source]) -> dict[str, Source]:
    return {
        mask(name): source.replace(parts=_masked_names(source.parts)) if source.parts else source
        for name, source in sources.items()
    }
