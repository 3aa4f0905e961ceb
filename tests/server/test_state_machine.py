"""Joins, leaves, resumes, pauses, time-outs and restarts, in any order."""

import logging
import logging.handlers
import tempfile
from pathlib import Path
from random import Random

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from tests.helpers.clients import PUSHES
from tests.helpers.stage import Stage

people = st.integers(0, 3)
rooms = st.integers(0, 2)
seats = st.integers(0, 2)
games = st.sampled_from([{"game": "vabanque"}, {"game": "riffifi", "options": {"rounds": 1}}])
REPLIES = {"welcome", "joined", "ok", "pong", "error", "room_list", "record", "link_code"}
REPLIES |= {"standings", "history", "result", "player", "who", "tournament"}
ENTERING = ["join_tournament", "leave_tournament", "watch_tournament", "invite"]
ORGANISING = ["add_round", "finish_tournament", "pause_tournament", "remove_entrant", "give_place"]
CLUB = [
    "register",
    "standings",
    "history",
    "get_result",
    "get_player",
    "who",
    "lobby_say",
    "invite",
]


def keys_in(value):
    if isinstance(value, dict):
        yield from value
    if isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from keys_in(item)


class Server(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.errors = logging.handlers.BufferingHandler(1000)
        self.errors.setLevel(logging.WARNING)
        self.errors.addFilter(lambda record: not record.msg.startswith("Host:"))
        logging.getLogger().addHandler(self.errors)
        self.folder = tempfile.TemporaryDirectory()
        self.stage = Stage(Path(self.folder.name), Random(0), keep_days=2)
        self.guests = [self.stage.guest(f"P{number}", social=number < 2) for number in range(4)]
        self.online = {0, 1, 2, 3}
        self.bots, self.codes, self.checked, self.steps = [], [], {}, {}
        self.seat_told = {}  # by client and room, from `joined`
        self.tournament, self.organiser, self.totals = None, 0, {}
        self.screen = self.stage.guest("TV", screen=True)

    def ask(self, person, kind, room=None, **fields):
        if person not in self.online:
            self.resume(person)
            self.no_secret_leaks()  # before the request changes whose seat it is
        guest = self.guests[person]
        code = None if room is None else self.codes[-1 - room % len(self.codes)]
        before = len(guest.seen)
        reply = guest.ask(kind, room=code, **fields)
        assert guest.seen[before] is reply
        assert [message for message in guest.seen[before:] if "id" in message] == [reply]
        assert reply["type"] in REPLIES
        if reply["type"] == "joined" and reply["room"] not in self.codes:
            self.codes.append(reply["room"])
        if reply["type"] == "record":
            assert not self.stage.store.rows("SELECT 1 FROM rooms WHERE code = ?", code)
        assert reply.get("code") != "internal_error"
        if kind == "leave":
            self.seat_told.pop((guest, code), None)
        return reply

    @initialize(
        game=games,
        turn_ms=st.sampled_from([0, 1000]),
        comers=st.sampled_from([2, 1]),
        entrants=st.sampled_from([{0, 1, 2}, set(), {1, 2, 3}, set()]),
    )
    def begin(self, game, turn_ms, comers, entrants):
        self.create(0, game, turn_ms, True)
        for person in range(1, 1 + comers):
            self.ask(person, "join", 0)
        if entrants:
            self.open_a_tournament(0, entrants, 30 * turn_ms)

    @rule(person=people, game=games, turn_ms=st.sampled_from([0, 1000]), sit=st.booleans())
    def create(self, person, game, turn_ms, sit):
        self.ask(person, "create", players=3, turn_ms=turn_ms, sit=sit, **game)

    @rule(person=people, game=games)
    def find_strangers(self, person, game):
        self.ask(person, "play", players=3, **game)

    @rule(person=people, room=rooms, kind=st.sampled_from(["join", "add_bot"]))
    def fill(self, person, room, kind):
        self.ask(person, kind, room)

    @rule(
        person=people,
        room=rooms,
        seat=seats,
        kind=st.sampled_from(
            [
                "join",
                "watch",
                "free_seat",
                "rematch",
                "get_record",
                "list_rooms",
                "say",
                "watch_lobby",
            ]
        ),
    )
    def request(self, person, room, seat, kind):
        self.ask(person, kind, room, seat=seat, text="hi")

    @rule(person=people, room=rooms, other=people, kind=st.sampled_from([*CLUB, "admin"]))
    def club_request(self, person, room, other, kind):
        self.ask(person, kind, room, name=f"P{other}", game="riffifi", text="hi", command="season")

    @rule(person=people, room=rooms, other=people, seat=seats, kicks=st.booleans())
    def put_out(self, person, room, other, seat, kicks):
        name = f"P{other}"
        self.ask(person, "kick" if kicks else "free_seat", room, name=name, seat=seat, to=name)

    @rule(person=people, room=rooms, on=st.booleans())
    def pause(self, person, room, on):
        self.ask(person, "pause", room, on=on)

    @rule(person=people, room=rooms, seat=seats, sleeper=people)
    def ask_for_a_stand_in(self, person, room, seat, sleeper):
        self.disconnect(sleeper)
        for number in (seat, (seat + 1) % 3):
            self.ask(person, "stand_in", room, seat=number)

    @rule(person=people, room=rooms, rated=st.booleans())
    def set_rated(self, person, room, rated):
        self.ask(person, "set_rated", room, rated=rated)

    @rule(person=people, comers=st.sets(people, min_size=1), break_ms=st.sampled_from([0, 30_000]))
    def open_a_tournament(self, person, comers, break_ms):
        fields = {"game": "riffifi", "options": {"rounds": 1}, "rounds": 2, "final": True}
        reply = self.ask(person, "create_tournament", players=3, break_ms=break_ms, **fields)
        self.tournament, self.organiser = reply.get("tournament", self.tournament), person
        for comer in sorted(comers):
            self.ask(comer, "join_tournament", tournament=self.tournament)
        self.start_round()

    @precondition(lambda self: self.tournament)
    @rule()
    def start_round(self):
        self.ask(self.organiser, "start_round", tournament=self.tournament)
        for table in self.screen.ask("watch_tournament", tournament=self.tournament).get(
            "tables", ()
        ):
            self.screen.ask("watch", room=table["room"])
            if table["room"] not in self.codes:
                self.codes.append(table["room"])

    @precondition(lambda self: self.tournament)
    @rule(person=people, other=people, kind=st.sampled_from(ENTERING), on=st.booleans())
    def come_or_go(self, person, other, kind, on):
        self.ask(person, kind, tournament=self.tournament, name=f"P{other}", on=on)

    @precondition(lambda self: self.tournament)
    @rule(
        person=people,
        other=people,
        kind=st.sampled_from([*ORGANISING, "finish_game"]),
        on=st.booleans(),
    )
    def organise(self, person, other, kind, on):
        if kind == "give_place":
            self.disconnect(person)
        fields = {"name": f"P{person}", "to": f"P{other}", "on": on}
        self.ask(self.organiser, kind, 0, tournament=self.tournament, **fields)

    @precondition(lambda self: self.tournament)
    @rule(person=people, closes=st.booleans())
    def hand_over_or_close(self, person, closes):
        if closes:
            self.stage.host("close", self.tournament)
        elif "text" in self.stage.host("handover", f"{self.tournament} P{person}"):
            self.organiser = person

    @rule(person=people)
    def link_a_device(self, person):
        self.ask(person, "register")
        self.ask(person, "link")
        code = next(m for m in reversed(self.guests[person].seen) if "id" in m)["code"]
        self.guests[person] = self.stage.guest("New", link=code)
        assert self.guests[person].welcome["member"]

    @rule(
        person=people,
        room=rooms,
        command=st.sampled_from(["kick", "ban", "mute", "forget", "close", "season", "announce"]),
    )
    def host(self, person, room, command):
        code = self.codes[-1 - room % len(self.codes)]
        self.stage.host(command, code if command == "close" else f"P{person}")
        if self.guests[person].closed:
            self.online.discard(person)
        self.stage.host("pardon", f"P{person}")
        self.stage.host("pardon", "(forgotten)")
        self.stage.wait(61)

    @rule(person=people, room=rooms)
    def leave(self, person, room):
        self.ask(person, "leave", room)

    @rule(person=people, room=rooms, step=st.integers(0, 3))
    def move_blindly(self, person, room, step):
        self.ask(person, "move", room, step=step, move={"action": "chip", "table": 0})

    @rule(laps=st.sampled_from([1, 5, 40]))
    def play_on(self, laps):
        self.bots = [bot for bot in self.bots if not bot.hung_up] + self.stage.house_bots()
        for _ in range(laps):
            for guest in self.clients():
                last = {m["room"]: m for m in guest.seen[-30:] if m["type"] in PUSHES}
                for turn in last.values():
                    if turn["type"] == "turn" and not guest.closed:
                        guest.move(turn)
                        self.no_secret_leaks()

    @rule(person=people)
    def disconnect(self, person):
        self.guests[person].close()
        self.online.discard(person)

    @rule(person=people)
    def resume(self, person):
        connect = self.stage.guest if person % 2 else self.stage.browser
        self.guests[person] = connect(f"P{person}", token=self.guests[person].token)
        assert self.guests[person].welcome["type"] == "welcome"
        self.online.add(person)

    @rule(seconds=st.sampled_from([1.1, 31, 125, 301]))
    def wait(self, seconds):
        self.stage.wait(seconds)

    @rule()
    def restart(self):
        self.stage.restart()
        self.online, self.bots = set(), []
        self.screen = self.stage.guest("TV", screen=True)

    def clients(self):
        return [*(self.guests[person] for person in sorted(self.online)), *self.bots, self.screen]

    @invariant()
    def no_secret_leaks(self):
        for guest in self.clients():
            news, self.checked[guest] = guest.seen[self.checked.get(guest, 0) :], len(guest.seen)
            for message in news:
                self.check(guest, message)
        assert not self.errors.buffer

    @invariant()
    def tournaments_are_stored_and_lose_no_points(self):
        tournaments = self.stage.app.tournaments
        under_way = set()
        for code, tournament in tournaments.unfinished.items():
            assert tournaments.store.find(code).dumps() == tournament.saved.dumps()
            under_way |= {table.room for table in tournament.unfinished_tables()}
            rows = tournaments.feed.info(tournament).standings
            total = sum(row.points for row in rows), sum(row.games for row in rows)
            assert total >= self.totals.get(code, total)
            self.totals[code] = total
        rooms = self.stage.rooms.values()
        assert under_way == {r.code for r in rooms if r.config.tournament and not r.ended}

    def check(self, guest, message):
        where = guest, message.get("room")
        if message["type"] == "joined":
            self.seat_told[where] = message.get("seat")
        if message["type"] not in (*PUSHES, "record"):
            assert not {"hand", "laid", "card", "colour", "deals"} & set(keys_in(message))
        if message["type"] not in ("update", "turn"):
            return
        assert message.get("seat") == self.seat_told[where]
        assert "card" not in keys_in(message["view"])
        assert message["step"] >= self.steps.get((guest.token, message["room"]), 0)
        self.steps[guest.token, message["room"]] = message["step"]
        room = self.stage.rooms.get(message["room"])
        if room and not room.ended and room.match.step == message["step"]:
            token = self.stage.app.house_bots.tokens.get(guest.bot_token)
            seat = room.seats[token.seat] if token else room.seats.of(guest.player_id)
            if message.get("seat") is None:
                assert "private" not in message
            elif not guest.closed:
                assert message["private"] == room.match.game.private(
                    room.match.position, seat.number
                )

    def teardown(self):
        try:
            for client in self.clients():
                client.close()
            self.stage.wait(2 * 24 * 3600 + 1)
            if self.stage.app.tournaments.unfinished:
                self.stage.wait(14 * 24 * 3600 + 1)
            assert not (self.stage.rooms or self.stage.app.tournaments.unfinished)
            for code in self.codes:
                watcher = self.stage.guest()
                if watcher.ask("watch", room=code).get("code") == "no_such_room":
                    assert not any(step for (_, room), step in self.steps.items() if room == code)
                else:
                    assert watcher.push()["type"] == "game_over"
                watcher.close()
            query = "SELECT (SELECT count(*) FROM ended), (SELECT count(*) FROM results)"
            ((ended, results),) = self.stage.store.rows(query)
            assert ended == results
            assert (len(self.stage.app.players), self.stage.app.house_bots.tokens) == (0, {})
            services = self.stage.app.lobby._services
            assert (services.watchers.total, services.house_bots.usage.total) == (0, 0)
            assert not self.errors.buffer
        finally:
            logging.getLogger().removeHandler(self.errors)
            self.stage.store.close()
            self.folder.cleanup()


TestServer = pytest.mark.slow(Server.TestCase)
TestServer.settings = settings(max_examples=60, stateful_step_count=40)
