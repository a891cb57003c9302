"""Calling the agent's own code, plain or async, within a time limit."""

import asyncio
import inspect
import logging
import os
import traceback
from collections.abc import Awaitable, Callable, Collection, Mapping
from concurrent.futures import Future, wait
from copy import deepcopy
from dataclasses import dataclass, field, replace
from typing import Any

from skills_app.runtime.cleaning import as_json, clean_text, cleaned, cut
from skills_app.runtime.results import DEPENDENCY_FAILED, TIMED_OUT, Failure, Result
from skills_app.runtime.threads import in_thread

log = logging.getLogger(__package__)

SECONDS = 30
BACKGROUND_SECONDS = 3600
# A thread cannot be stopped, so a dependency that hangs would otherwise use them all up.
MOST_OVERDUE = 32
_LONGEST_DETAIL = 500

# The agent's event loop, if it called from one.
Loop = asyncio.AbstractEventLoop | None
Policy = Callable[[str, dict[str, Any], str], bool | Awaitable[bool]]


@dataclass(frozen=True)
class Call:
    """What a handler is given. The arguments have been validated, and the call is allowed."""

    skill: str
    arguments: dict[str, Any]
    user_id: str = ""
    conversation_id: str = ""
    # By name, the values of the environment variables that the handler asked for.
    secrets: Mapping[str, str] = field(default_factory=dict, repr=False)


@dataclass(frozen=True)
class Handler:
    function: Callable[[Call], Any]
    seconds: float = SECONDS
    is_background: bool = False
    variables: tuple[str, ...] = ()
    _overdue: set[Future[Any]] = field(default_factory=set, init=False)

    def run(self, call: Call, loop: Loop) -> Result:
        """Runs the handler, and gives its result.

        Cleaned, but not yet trimmed. Raises nothing but `Failure`.
        """
        secrets = {name: os.environ.get(name, "") for name in self.variables}
        if unset := [name for name, value in secrets.items() if not value]:
            log.warning("%s needs the environment variable %s.", call.skill, unset[0])
            raise Failure(DEPENDENCY_FAILED, f"The environment variable {unset[0]} is not set.")
        if len(self._overdue) >= MOST_OVERDUE:
            raise Failure(TIMED_OUT, "Too many earlier calls have still not ended.")
        call = replace(call, arguments=deepcopy(call.arguments), secrets=secrets)
        hidden = tuple(secrets.values())
        future = in_thread(
            lambda: _as_result(_awaited(self.function(call), self.seconds, loop), hidden)
        )
        if not wait([future], self.seconds).done:
            self._overdue.add(future)
            future.add_done_callback(self._overdue.discard)
            raise Failure(TIMED_OUT, f"There was no answer within {self.seconds:g} seconds.")
        if error := future.exception():
            raise _as_failure(error, call.skill, hidden)
        return future.result()


def is_allowed(policy: Policy | None, call: Call, loop: Loop) -> bool:
    """Asks the policy whether a call may run.

    Only a plain True allows. No policy, a failing one and a slow one all deny.
    """
    if policy is None:
        log.warning("%s is sensitive, and is denied because no policy= was given.", call.skill)
        return False
    asked = call.skill, deepcopy(call.arguments), call.user_id
    future = in_thread(lambda: _awaited(policy(*asked), SECONDS, loop))
    error = future.exception() if wait([future], SECONDS).done else TimeoutError()
    if error:
        log.error("The policy failed, so %s is denied.", call.skill, exc_info=error)
    return not error and future.result() is True


def _awaited(value: Any, seconds: float, loop: Loop) -> Any:
    """On the agent's loop if it is running, since its clients and locks belong to that one."""
    if not inspect.isawaitable(value):
        return value
    limited = asyncio.wait_for(value, seconds)
    if loop and loop.is_running():
        return asyncio.run_coroutine_threadsafe(limited, loop).result()
    return asyncio.run(limited)


def _as_result(returned: Any, secrets: Collection[str]) -> Result:
    given = returned if isinstance(returned, Result) else Result(returned)
    result = cleaned(as_json(given.result), secrets)
    return Result(result, clean_text(str(given.summary or ""), secrets))


def _as_failure(error: BaseException, skill: str, secrets: Collection[str]) -> Failure:
    if isinstance(error, Failure):
        return Failure(error.code, cut(clean_text(str(error.detail), secrets), _LONGEST_DETAIL))
    if isinstance(error, TimeoutError):
        return Failure(TIMED_OUT, "The handler timed out.")
    # As text, since an exception's message often quotes the address or header that held a secret.
    stack = clean_text("".join(traceback.format_exception(error)), secrets)
    log.error("The handler of %s failed.\n%s", skill, stack)
    return Failure(DEPENDENCY_FAILED, f"The handler raised {type(error).__name__}.")
