"""What was decided about one message of the user's."""

import asyncio
from copy import deepcopy
from typing import Any

from skills_app.core.decision import Outcome
from skills_app.runtime.execution import Execution
from skills_app.runtime.results import Result


class Turn:
    """What was decided about one message of the user's.

    Made by `Runtime.route` and `Runtime.record`. Changing its attributes changes nothing.
    """

    def __init__(
        self,
        execution: Execution,
        reply: str = "",
        agreed: str = "",
        outcome: Outcome | None = None,
    ) -> None:
        self._execution, self._agreed, decision = execution, agreed, execution.decision
        # Also the id of its trace.
        self.id: str = execution.id
        self.release: int | None = execution.release.number
        self.router: str = decision.router
        self.outcome: Outcome = outcome or decision.outcome
        self.calls: list[tuple[str, dict[str, Any]]] = deepcopy(decision.pairs)
        self.skill: str | None = decision.skill
        self.arguments: dict[str, Any] = deepcopy(decision.arguments)
        # What to tell the user, unless the outcome is `call`.
        self.reply: str = reply
        self.error: str = str(decision.error or "")

    def run(self, *, confirmed: str | None = None) -> list[Result]:
        """A result for each call, or none if there is nothing to run. No call ever runs twice.

        `confirmed` is the `meta["confirmation"]` of a result that the end user has agreed to.
        """
        for answered in self._execution.advance(self._confirmations(confirmed), None):
            answered.result()
        return self._execution.results()

    async def arun(self, *, confirmed: str | None = None) -> list[Result]:
        """As `run`, with async handlers on the caller's event loop."""
        loop = asyncio.get_running_loop()
        for answered in self._execution.advance(self._confirmations(confirmed), loop):
            await asyncio.wrap_future(answered)
        return self._execution.results()

    def __repr__(self) -> str:
        return f"<Turn {self.outcome} {self.calls!r} on release {self.release}>"

    def _confirmations(self, confirmed: object) -> set[str]:
        if not isinstance(confirmed, str | None):
            raise TypeError('confirmed= takes the meta["confirmation"] that the user agreed to.')
        return {each for each in (self._agreed, confirmed) if each}
