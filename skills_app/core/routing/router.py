"""The one router: comparisons, the playground, the API and runtimes all decide through it."""

from collections.abc import Sequence
from time import perf_counter

from skills_app.core.catalogue import Catalogue
from skills_app.core.conversation import Conversation
from skills_app.core.decision import BUILT_IN, Candidate, Decision
from skills_app.core.finding import ProviderError
from skills_app.core.routing.choosers import choose_best_score, choose_by_chat
from skills_app.core.routing.confirmation import read_answer
from skills_app.core.routing.parameters import settle_parameters
from skills_app.core.routing.prompts import Prompts
from skills_app.core.routing.protocols import ChatModel, Embedder, Request
from skills_app.core.routing.rules import order_calls, weigh_confidence
from skills_app.core.routing.shortlist import Ranking, Shortlister
from skills_app.core.routing.slots import continue_from


def asks_own_model(catalogue: Catalogue) -> bool:
    """Whether it is routed with the assistant's own request, which needs no embedder."""
    return catalogue.way == "tools" and bool(catalogue.router.model)


class Router:
    def __init__(
        self, catalogue: Catalogue, embedder: Embedder | None, chat: ChatModel | None = None
    ) -> None:
        if bool(catalogue.router.model) != (chat is not None):
            raise ValueError("A chat model is needed when, and only when, the settings name one.")
        self.catalogue, self.embedder, self.chat = catalogue, embedder, chat
        self.name = catalogue.router.model or BUILT_IN
        self._shortlister = Shortlister(catalogue, embedder)
        self._prompts = Prompts(catalogue)
        self._read = _as_read(catalogue)

    def route(self, conversation: Conversation, previous: Decision | None = None) -> Decision:
        """Decides what to do with the user's latest message.

        `previous` is the last turn's decision. A model's failure is the outcome `error`.
        """
        start = perf_counter()
        decision = previous and read_answer(previous, self.catalogue, conversation)
        if decision is None:
            try:
                [ranking] = self.rank([conversation])
            except ProviderError as error:
                return Decision(outcome="error", router=self.name, error=error.finding)
            decision = self.decide(conversation, ranking, previous=previous)
        return decision.replace(duration_ms=round((perf_counter() - start) * 1000, 1))

    def rank(self, conversations: Sequence[Conversation]) -> list[Ranking]:
        """The first half of `route`, which is quicker for many conversations at once."""
        if asks_own_model(self.catalogue):
            everything = tuple(Candidate(name=skill.name) for skill in self.catalogue.skills)
            return [Ranking(shortlist=everything)] * len(conversations)
        return self._shortlister.rank(conversations)

    def decide(
        self,
        conversation: Conversation,
        ranking: Ranking,
        sample: int = 0,
        previous: Decision | None = None,
    ) -> Decision:
        """The second half of `route`."""
        catalogue = self._read
        decision = Decision(
            outcome="none",
            router=self.name,
            shortlist=ranking.shortlist,
            missed=ranking.missed,
            rules=ranking.rules,
        )
        if not ranking.shortlist:
            return decision
        # Only this request's messages, so that no value leaks in from an earlier one.
        thread = conversation.replace(messages=conversation.messages[ranking.since :])
        if self.chat:
            request = self.request(conversation, ranking)
            decision = choose_by_chat(decision, catalogue, self.chat, request, sample)
            if asks_own_model(catalogue):
                return settle_parameters(decision, catalogue, conversation)
        else:
            decision = choose_best_score(decision, catalogue, thread)
        decision = weigh_confidence(order_calls(decision, catalogue), catalogue, thread)
        if previous and ranking.since != conversation.latest_index:
            return continue_from(previous, decision, catalogue, conversation)
        return settle_parameters(decision, catalogue, conversation)

    def request(self, conversation: Conversation, ranking: Ranking) -> Request:
        """What a chat model is first asked."""
        if asks_own_model(self.catalogue):
            return self._prompts.own_request(conversation)
        return self._prompts.request((each.name for each in ranking.shortlist), conversation)


def _as_read(catalogue: Catalogue) -> Catalogue:
    """Without what an assistant that takes the tool list never gets: examples, and a style."""
    if catalogue.way == "route":
        return catalogue
    router = catalogue.router.replace(style="tools")
    return catalogue.replace(skills=catalogue.as_read, router=router)
