"""This module connects the adviser to the subprocess that works out hints and reviews."""

from collections.abc import Awaitable, Callable

import trio
from attrs import define, field

from vabanque_protocol.validation import structure
from vabanque_protocol.wire.framing import FrameReader, frame

from .advice.adviser import Adviser, Report
from .child_process import ChildProcess


@define
class AdviceProcess(ChildProcess):
    """This supervisor passes orders and reports as frames, over the child's standard streams."""

    title = "The advice process"
    module = "vabanque_client.review.process"
    silence = 30  # it reports only between moves, and on a busy machine it gets little time

    _adviser: Adviser
    _wait_for_news: Callable[[], Awaitable[None]]  # returns when the queues have changed
    _reports: FrameReader = field(factory=FrameReader.for_client, init=False)

    async def wait_until_needed(self) -> None:
        while not self._adviser.is_needed:
            await self._wait_for_news()

    async def write_to(self, stdin: trio.abc.SendStream) -> None:
        while True:
            if orders := self._adviser.take_orders():
                await stdin.send_all(b"".join(map(frame, orders)))
            await self._wait_for_news()

    def receive(self, output: bytes) -> None:
        self._reports.feed(output)
        while (report := self._reports.read()) is not None:
            self._adviser.receive(structure(Report, report))

    def note_failure(self) -> None:
        self._reports = FrameReader.for_client()
        self._adviser.child_failed()
