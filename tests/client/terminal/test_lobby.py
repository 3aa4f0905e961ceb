"""The terminal's lobby against a real server."""

from contextlib import asynccontextmanager, closing

import trio

from vabanque_client.data_folder import home
from vabanque_client.net.session import Session
from vabanque_client.terminal.frontends import layout
from vabanque_client.terminal.navigation.server import ServerNavigator
from vabanque_client.terminal.settings import Profile
from vabanque_client.terminal.shell import Output, Shell
from vabanque_client.terminal.styled_text import text_of
from vabanque_protocol import limits
from vabanque_protocol.wire.address import Address
from vabanque_protocol.wire.requests import WatchLobby


class Terminal:
    """The shell and its navigation, with the requests for the lobby kept in `asked`."""

    def __init__(self, nursery, address, first_game):
        self.asked = []
        self.session = Session(Address.parse(address), "Ann", trace=self.trace)
        self.shell = Shell(nursery, Output(), False, trio.current_time)
        self.profile = Profile(home(), print)
        public = None if first_game else Address("den")
        self.server = ServerNavigator(
            self.session, self.shell, self.profile, public, None, None, first_game=first_game
        ).server

    def trace(self, direction, message):
        others = ("hello", "create", "register", "set_rated", "who", "list_tournaments")
        others += ("list_programs",)
        if direction == "sent" and message["type"] not in others:
            self.asked.append((message["type"], message.get("on")))

    async def shows(self, words):
        with trio.fail_after(30):
            while words not in " ".join(map(text_of, layout.above_input(self.shell, 72, 22))):  # noqa: ASYNC110
                await trio.sleep(0.01)

    async def lists(self, codes):
        with trio.fail_after(30):
            while self.server.busy or [r.room for r in self.server.listed_rooms()] != codes:  # noqa: ASYNC110
                await trio.sleep(0.01)


@asynccontextmanager
async def terminal(server, first_game=""):
    async with trio.open_nursery() as nursery:
        ann = Terminal(nursery, server.address, first_game)
        with closing(ann.session):
            await ann.session.connect()
            nursery.start_soon(ann.server.run)
            nursery.start_soon(ann.shell.run_ticks)
            if not first_game:
                await ann.lists([])
            yield ann
            nursery.cancel_scope.cancel()


def create(peer):
    return peer.ask("create", game="riffifi", players=3)["room"]


async def test_the_lobby_is_watched_while_on_show_and_again_after_a_reconnect(server, connect):
    on, off = ("watch_lobby", True), ("watch_lobby", False)
    async with terminal(server) as ann:
        ben = connect(server.port).hello("Ben")
        first, second = create(ben), create(ben)
        await ann.lists([second, first])
        for _ in range(2):
            ben.ask("add_bot", room=second)
        await ann.lists([first, second])  # those that wait come first
        server.restart()
        third = create(connect(server.port).hello("Cy"))
        await ann.lists([third, first, second])
        assert set(ann.asked) == {on}
        ann.shell.enter("create")
        assert ann.asked[-1] == off
        ann.shell.enter("back")
        assert ann.asked[-1] == on


async def test_a_newcomer_hears_of_the_lessons_in_the_lobby_and_in_a_waiting_room(server):
    async with terminal(server) as ann:
        await ann.shows("learn on the start screen for a lesson.")
        ann.shell.enter("create vabanque 6")
        await ann.shows("The game starts when")
        await ann.shows("learn on the start screen for a lesson.")
        ann.shell.enter("back")
        await ann.shows("Lobby")


async def test_the_game_after_a_lesson_leaves_the_chosen_level(server):
    Profile(home(), print).choose_level("hard")
    async with terminal(server, "riffifi 3 easy") as ann:
        await ann.shows("round 1 of 3")
        (room,) = ann.server.rooms.values()
        assert [seat.bot for seat in room.seats] == [None, "greedy", "greedy"]
        assert Profile(home(), print).settings.level == "hard"


async def test_an_own_room_comes_first_though_the_pushed_list_lacks_it(server, connect):
    async with terminal(server) as ann:
        ann.shell.enter("create riffifi 3")
        while not ann.shell.shown_room:  # noqa: ASYNC110
            await trio.sleep(0.01)
        own, ben = ann.shell.shown_room, connect(server.port).hello("Ben")
        others = [create(ben) for _ in range(limits.ROOMS_LISTED)]
        ann.shell.enter("lobby")
        await ann.lists([own, *reversed(others)])
        await ann.lists([own, create(ben), *reversed(others[1:])])


async def test_a_server_that_cannot_push_is_polled_in_silence(server, connect, monkeypatch):
    monkeypatch.setattr(WatchLobby, "type", "unheard_of")
    async with terminal(server) as ann:
        await ann.lists([create(connect(server.port).hello("Ben"))])
        assert (ann.asked.count(("unheard_of", True)), ann.shell.message) == (1, [])
