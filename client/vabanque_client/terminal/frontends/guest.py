"""This module runs prompt_toolkit beside Trio, which is a guest in its asyncio loop.

Both run on one thread, so a key handler may call into Trio's world directly.
"""

import asyncio
import contextvars
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any

import trio
from prompt_toolkit import Application
from prompt_toolkit.input import create_input


def run_as_guest(main: Callable[[], Awaitable[None]]) -> None:
    """Run `main` as `trio.run` would, but in guest mode on an asyncio loop."""

    async def host() -> None:
        loop = asyncio.get_running_loop()
        outcome: asyncio.Future[Any] = loop.create_future()
        trio.lowlevel.start_guest_run(
            main,
            run_sync_soon_threadsafe=loop.call_soon_threadsafe,
            run_sync_soon_not_threadsafe=loop.call_soon,
            done_callback=outcome.set_result,
            host_uses_signal_set_wakeup_fd=True,
        )
        (await outcome).unwrap()

    # Stay in raw mode throughout, so that the driver handles no key during startup or exit.
    with create_input().raw_mode():
        asyncio.run(host())


async def run_application(app: Application[None], stop: Callable[[], None]) -> None:
    """Run the application until cancelled. Call `stop` if it fails or the terminal closes."""
    loop = asyncio.get_running_loop()
    errors: list[BaseException] = []
    done = trio.Event()

    def fail(_: object, context: dict[str, Any]) -> None:
        errors.append(context.get("exception") or RuntimeError(context["message"]))
        stop()

    async def show() -> None:
        try:
            # SIGINT is left to Trio, since on Windows prompt_toolkit would not take it.
            await app.run_async(set_exception_handler=False, handle_sigint=False)
        except EOFError:
            stop()
        except Exception as error:
            fail(loop, {"exception": error})

    loop.set_exception_handler(fail)
    # Created here, the task would inherit Trio's context.
    task = loop.create_task(show(), context=contextvars.Context())
    task.add_done_callback(lambda _: done.set())
    try:
        await done.wait()
    finally:
        if app.is_running and not app.is_done:
            app.exit()
        else:
            task.cancel()
        with trio.CancelScope(shield=True):
            await done.wait()
        with suppress(OSError):
            app.renderer.reset()  # needed if the very first render failed
        if errors:
            raise errors[0]
