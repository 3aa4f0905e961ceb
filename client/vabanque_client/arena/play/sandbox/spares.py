"""Sandboxes that are set up during one game, for an entrant's next. None is used twice."""

from collections import deque
from collections.abc import Sequence
from contextlib import ExitStack, suppress

from ..job import ArenaError
from .start import Plan, Sandbox, failure, set_up

_MOST = 16


class Spares:
    """Owns a worker's unused sandboxes. They end with its process."""

    def __init__(self) -> None:
        self._ready: list[tuple[Plan, Sandbox]] = []
        self._recent: deque[Plan] = deque(maxlen=_MOST)

    async def start(self, plan: Plan, command: Sequence[str], cleanup: ExitStack) -> Sandbox:
        """Raises `ArenaError` if the sandbox fails, and `OSError` if the command is to blame."""
        self._recent.append(plan)
        while True:
            spare = self._take(plan)
            sandbox = spare or await set_up(plan)
            cleanup.enter_context(sandbox.cleanup)
            try:
                sandbox.run(command)
            except ConnectionError as error:
                if not spare:  # a spare may have been killed while it waited
                    raise failure(str(error)) from None
            else:
                return sandbox

    async def add(self, plan: Plan) -> None:
        """Only for an entrant that plays often here, since another's would be dropped unused."""
        if self._recent.count(plan) > 1:
            with suppress(ArenaError):  # the next start meets it again, and reports it
                self._ready.append((plan, await set_up(plan)))
        if len(self._ready) > _MOST:
            self._ready.pop(0)[1].cleanup.close()

    def _take(self, plan: Plan) -> Sandbox | None:
        plans = [each for each, _ in self._ready]
        return self._ready.pop(plans.index(plan))[1] if plan in plans else None


SPARES = Spares()
