"""Sending never waits, however slow the other end is."""

import socket
import sys
from contextlib import closing
from random import Random

import pytest
import trio.testing

from vabanque_client.net.streams import PlainStream


def pair():
    ours, theirs = socket.socketpair()
    ours.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, 4096)
    return closing(PlainStream(ours)), closing(PlainStream(theirs))


async def test_a_backlog_arrives_whole_and_in_order():
    data, received = Random(0).randbytes(500_000), b""
    first, second = pair()
    with first as ours, second as theirs:
        for start in range(0, len(data), 1000):
            ours.send_nowait(data[start : start + 1000])
        while len(received) < len(data):
            received += await theirs.receive_some()
        ours.send_nowait(b"end")
        assert (received, await theirs.receive_some()) == (data, b"end")


@pytest.mark.skipif(sys.platform == "win32", reason="there, a shutdown wakes no reader")
async def test_a_peer_that_takes_nothing_is_given_up():
    first, second = pair()
    with first as ours, second:
        for _ in range(500):
            ours.send_nowait(bytes(10_000))
        assert await ours.receive_some() == b""


async def test_closing_ends_the_writer():
    first, second = pair()
    with first as ours, second:
        tasks = trio.lowlevel.current_statistics().tasks_living
        ours.send_nowait(bytes(500_000))
        await trio.testing.wait_all_tasks_blocked()
        ours.close()
        await trio.testing.wait_all_tasks_blocked()
        assert trio.lowlevel.current_statistics().tasks_living == tasks
