"""One call of a turn, which runs once however many times and threads ask for it."""

import logging
import threading
from collections.abc import Callable
from concurrent.futures import Future
from copy import deepcopy
from uuid import uuid4

from skills_app.core.catalogue import Catalogue
from skills_app.core.decision import Call
from skills_app.runtime.handlers import Loop
from skills_app.runtime.inputs import Request
from skills_app.runtime.progress import Progress
from skills_app.runtime.results import DEPENDENCY_FAILED, Failure, Result
from skills_app.runtime.threads import in_thread, promise
from skills_app.runtime.walk import Means, Walk
from skills_app.runtime.wording import Words

log = logging.getLogger(__package__)

WAITING = Result(meta={"status": "waiting"})


class Job:
    def __init__(
        self, call: Call, repeat: int, request: Request, means: Means, on_end: Callable[[], None]
    ) -> None:
        """`repeat` is how many calls just like it come before it in the turn."""
        self.call, self.result, self.task_id = call, WAITING, uuid4().hex
        # With no id, nothing shows that another turn with the same words is this one.
        scope = [request.conversation_id or self.task_id, call.skill, call.arguments, repeat]
        self.progress = Progress(means.confirmations, request, scope)
        self._request, self._means, self._on_end = request, means, on_end
        self._lock = threading.Lock()
        self._answered: Future[None] | None = None

    @property
    def has_ended(self) -> bool:
        return self.result.meta["status"] in ("ok", "failed", "prompt")

    def advance(
        self, catalogue: Catalogue, tokens: set[str], refusal: Failure | None, loop: Loop
    ) -> Future[None]:
        """Resolves at the end, at a pause for confirmation, or when a long handler starts."""
        with self._lock:
            is_paused = self.result.meta["status"] == "confirm"
            if self._answered and not (is_paused and any(map(self.progress.accepts, tokens))):
                if is_paused and tokens:
                    self.progress.renew()
                return self._answered
            answered = promise()
            walk = Walk(
                self._means,
                catalogue,
                self._request,
                self.progress,
                tokens,
                loop,
                lambda: self._answer(self._running(), answered),
            )
            # The thread cannot answer before this lock is released.
            in_thread(lambda: self._answer(self._walked(walk, refusal), answered))
            self.result, self._answered = WAITING, answered
            return answered

    def shown(self) -> Result:
        """A copy of the result, so that nothing the agent does to it changes what runs."""
        with self._lock:
            result, question = deepcopy(self.result), self.progress.question
        if question and result.meta["status"] == "confirm":
            result.meta["confirmation"] = question.token
        return result

    def _walked(self, walk: Walk, refusal: Failure | None) -> Result:
        try:
            return walk.run(self.call, refusal)
        except Exception:
            log.exception("Running %s failed.", self.call.skill)
            return walk.run(self.call, Failure(DEPENDENCY_FAILED, "The agent's log has the cause."))

    def _running(self) -> Result:
        summary = Words.of(self._request.conversation).running()
        return Result(None, summary, {"status": "running", "task_id": self.task_id})

    def _answer(self, result: Result, answered: Future[None]) -> None:
        with self._lock:
            self.result = result
            if self.has_ended:
                self._on_end()
            if not answered.done():
                answered.set_result(None)
