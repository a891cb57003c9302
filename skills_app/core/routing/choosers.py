"""Step two of routing: who picks from the shortlist, the built-in router or a chat model."""

from collections.abc import Iterator

from skills_app.core.arguments import meant_arguments
from skills_app.core.catalogue import Catalogue
from skills_app.core.conversation import Conversation
from skills_app.core.decision import Call, Decision, Usage
from skills_app.core.finding import Finding, ProviderError
from skills_app.core.origins.fill import fill_arguments
from skills_app.core.routing.answers import Choice, Unreadable, read_choice
from skills_app.core.routing.prompts import with_complaints
from skills_app.core.routing.protocols import ChatModel, Request
from skills_app.core.schema import find_misfits


def choose_best_score(
    shown: Decision, catalogue: Catalogue, conversation: Conversation
) -> Decision:
    best, least = shown.shortlist[0], catalogue.router.min_score
    if (best.score or 0) < least:
        rule = Finding.of("rule_nothing_close", score=best.score or 0, least=least)
        return shown.replace(rules=(*shown.rules, rule))
    arguments = fill_arguments(catalogue.by_name[best.name].definition, conversation)
    return shown.replace(calls=(Call(skill=best.name, arguments=arguments),))


def choose_by_chat(
    shown: Decision, catalogue: Catalogue, chat: ChatModel, request: Request, sample: int
) -> Decision:
    """Asks a chat model which skill to call.

    A faulty answer is pointed out to the model, which may try once more. An assistant that takes
    the tool list gets no such help, so its model is asked once.
    """
    names = {candidate.name for candidate in shown.shortlist}
    rules, usage, sent = list(shown.rules), Usage(), []
    for is_last_try in (True,) if catalogue.way == "tools" else (False, True):
        try:
            reply = chat.complete(request, sample)
        except ProviderError as error:
            return shown.replace(outcome="error", error=error.finding, usage=usage)
        usage += reply.usage
        sent.append(request)
        try:
            choice = read_choice(reply, "tools" if "tools" in request else "json", names)
            choice = choice.replace(calls=tuple(_meant(call, catalogue) for call in choice.calls))
            faults = dict(_faults(choice, names, catalogue))
        except Unreadable:
            choice = Choice()
            faults = {"The answer was not valid JSON.": Finding.of("rule_unreadable")}
        if not faults or is_last_try:
            break
        rules += faults.values()
        request = with_complaints(request, reply, list(faults))
    decision = shown.replace(rules=tuple(rules), usage=usage)
    # Arguments that still do not fit become a question to the user. Nothing else can be mended.
    if fatal := [fault for fault in faults.values() if fault.code != "rule_misfit"]:
        # Kept, these replies would make every later comparison invalid too.
        for each in sent:
            chat.forget(each, sample)
        error_code = "answer_unreadable" if fatal[0].code == "rule_unreadable" else "answer_unknown"
        return decision.replace(outcome="error", error=Finding(code=error_code, args=fatal[0].args))
    return decision.replace(**dict(choice))


def _meant(call: Call, catalogue: Catalogue) -> Call:
    skill = catalogue.by_name.get(call.skill)
    schema = skill.definition.parameters if skill else {}
    return call.replace(arguments=meant_arguments(call.arguments, schema))


def _faults(choice: Choice, shown: set[str], catalogue: Catalogue) -> Iterator[tuple[str, Finding]]:
    """What to tell the model, and what to record."""
    for call in choice.calls:
        if call.skill not in shown:
            complaint = f"There is no skill {call.skill!r}. Use {', '.join(sorted(shown))} or none."
            yield complaint, Finding.of("rule_unknown_skill", name=call.skill[:100])
            continue
        definition = catalogue.by_name[call.skill].definition
        for misfit in find_misfits(definition.parameters, call.arguments) or ():
            # Told that a value is missing, a model would make one up.
            if misfit.keyword != "required" or misfit.parameter in call.arguments:
                complaint = (
                    f"{call.skill}: {misfit.parameter or 'the arguments'} must satisfy "
                    f"{misfit.rule}. Leave out a value that the user did not give."
                )
                yield complaint, Finding.of("rule_misfit", parameter=misfit.parameter or call.skill)
