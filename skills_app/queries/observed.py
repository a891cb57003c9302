"""How an assistant is set up, as far as its conversations show."""

from collections import Counter
from collections.abc import Sequence
from itertools import takewhile
from typing import NamedTuple

from skills_app.analysis.agreement import skills_seen
from skills_app.analysis.assistants import Assistant
from skills_app.analysis.prompts_seen import CommonPrompt, SentPrompt, common_prompt
from skills_app.core.catalogue import Way
from skills_app.models import Endpoint, Trace
from skills_app.queries.agreement import recent_decisions, way_in_traffic
from skills_app.queries.catalogue import live_edition

# The model and the prompt are read from the newest few, so that a recent switch shows.
_NEWEST = 30


class Observed(NamedTuple):
    """Whatever the conversations do not show is as live has it."""

    decisions: int
    way: Way
    model: str
    # Empty unless it is known which server runs that model.
    endpoint: str
    system_prompt: str
    # None is all of them.
    skills: tuple[str, ...] | None
    # Words that vary, or that look personal, were taken out of the prompt.
    is_prompt_altered: bool = False
    # Tools that it offered or called, and that this console does not have.
    unknown_skills: tuple[str, ...] = ()
    # Of "model", "system_prompt" and "skills", those that its traces leave out.
    not_shown: tuple[str, ...] = ()


def observed(live: Assistant) -> Observed | None:
    """None if it has sent no decisions."""
    way = way_in_traffic(live.name) or live.way
    traces, held = recent_decisions(live.name, way), live.router
    if not traces:
        return None
    if way == "route":
        return Observed(
            len(traces), way, held.model, held.endpoint, held.system_prompt, live.skills
        )
    models = Counter(filter(None, (each.exchange.decision.router for each in traces[:_NEWEST])))
    model = max(models, key=models.__getitem__, default=held.model)
    prompt, known = _prompt(traces), live_edition().by_name.keys()
    seen = skills_seen(each.exchange for each in traces)
    # Calls alone would leave out every skill that nobody has needed lately.
    is_listed = bool(seen & known) and any(each.exchange.decision.shortlist for each in traces)
    offered = None if seen >= known else tuple(sorted(seen & known))
    shown = {"model": models, "system_prompt": prompt.text, "skills": is_listed}
    return Observed(
        decisions=len(traces),
        way=way,
        model=model,
        endpoint=held.endpoint if model == held.model else _server_of(model),
        system_prompt=prompt.text or held.system_prompt,
        skills=offered if is_listed else live.skills,
        is_prompt_altered=prompt.is_altered,
        unknown_skills=tuple(sorted(seen - known)),
        not_shown=tuple(name for name, value in shown.items() if not value),
    )


def _prompt(traces: Sequence[Trace]) -> CommonPrompt:
    """Each customer counts once, or one long conversation would make its details look usual."""
    customers = {each.conversation_id: each.user_id for each in traces if each.user_id}
    sent: dict[str, SentPrompt] = {}
    for trace in traces:
        said, talk = trace.exchange.conversation, trace.conversation_id
        opening = list(takewhile(lambda each: each.role == "system", said.messages))
        if text := "\n\n".join(each.content for each in opening):
            customer = trace.user_id or (talk and customers.get(talk, ""))
            sent.setdefault(customer or talk or text, SentPrompt(text, said.today, customer))
    return common_prompt(list(sent.values())[:_NEWEST])


def _server_of(model: str) -> str:
    names = list(Endpoint.objects.filter(model=model).values_list("name", flat=True))
    return names[0] if len(names) == 1 else ""
