"""Whatever happens at a table, a rated game counts once for each member who was shown it."""

from random import Random

import pytest

from tests.helpers.clients import PUSHES

DAY = 24 * 3600
TABLES = [("riffifi", 3), ("riffifi", 4), ("riffifi", 5), ("vabanque", 3), ("vabanque", 6)]
NAMES = ["Ann", "Ben", "Cy", "Di", "Ed", "Flo", "Gus", "Hal"]
WEIGHTS = {
    "moves": 10,
    "join": 5,
    "come_back": 4,
    "free_seat": 4,
    "wait": 4,
    "drop": 3,
    "kick": 2,
    "pause": 2,
    "register": 2,
    "leave": 1,
    "restart": 1,
}


class Evening:
    """Random events at one table. What it knows of the game comes from the clients' messages."""

    def __init__(self, stage, rng):
        self.stage, self.rng, self.bots = stage, rng, []
        self.people = {name: stage.guest(name) for name in NAMES}
        self.members, self.read, self.code = set(), {}, ""
        self.seated, self.shown, self.leavers = set(), set(), set()
        for name in rng.sample(NAMES, 5):
            self.register(name)

    def open(self, game, players, rated):
        self.seated, self.shown, self.leavers = set(), set(), set()
        self.players, (self.creator, *others) = players, self.rng.sample(NAMES, len(NAMES))
        self.code = self.online(self.creator).ask(
            "create",
            game=game,
            players=players,
            options={"rounds": 1} if game == "riffifi" else {},
            rated=rated,
            turn_ms=self.rng.choice([0, 0, 60_000]),
        )["room"]
        for name in others[: players - 1]:
            if self.rng.random() < 0.2:
                self.drop(self.rng.choice(others))  # perhaps before being shown anything
            self.ask(*((self.creator, "add_bot") if self.rng.random() < 0.2 else (name, "join")))

    def online(self, name):
        if self.people[name].closed:
            self.seated.discard(name)  # until the server says so again
            self.people[name] = self.stage.guest(name, token=self.people[name].token)
            self.read_messages()
        return self.people[name]

    def ask(self, name, kind, /, **fields):
        reply = self.online(name).ask(kind, room=self.code, **fields)
        assert reply.get("code") != "internal_error"
        self.read_messages()
        return reply

    def read_messages(self):
        for name, guest in self.people.items():
            for message in guest.seen[self.read.get(guest, 0) :]:
                if message.get("room") == self.code:
                    self.note(name, message)
            self.read[guest] = len(guest.seen)
        self.shown |= self.seated & self.members

    def note(self, name, message):
        if message["type"] in ("turn", "update") and message.get("seat") is not None:
            self.seated.add(name)
            self.shown |= {name} & self.members
        elif message["type"] in PUSHES or message.get("code") == "kicked":
            self.seated.discard(name)

    def moves(self, _, most=8):
        self.bots = [bot for bot in self.bots if not bot.closed] + self.stage.house_bots()
        for _ in range(self.rng.randint(1, most)):
            for guest in (*self.people.values(), *self.bots):
                turn = next((m for m in reversed(guest.seen) if m["type"] in PUSHES), {})
                if turn.get("type") == "turn" and not guest.closed:
                    move = self.rng.choice(turn["legal"])
                    guest.send(type="move", room=turn["room"], step=turn["step"], move=move)

    def join(self, name):
        self.ask(name, "join")

    def come_back(self, name):
        self.online(name)

    def free_seat(self, name):
        asker, heir = self.rng.choice([self.creator, name]), self.rng.choice([None, None, name])
        self.ask(asker, "free_seat", seat=self.rng.randrange(self.players), to=heir)

    def wait(self, _):
        self.stage.wait(self.rng.choice([1, 31, 125]))

    def drop(self, name):
        self.people[name].close()

    def kick(self, name):
        self.ask(self.creator, "kick", name=name)

    def pause(self, name):
        self.ask(name, "pause", on=self.rng.random() < 0.6)

    def register(self, name):
        name = min(self.seated - self.members, default=name)
        assert self.online(name).ask("register")["type"] == "ok"
        self.members.add(name)
        self.read_messages()
        if name in self.seated and self.rng.random() < 0.3:
            self.leave(name)

    def leave(self, name):
        self.online(name)
        self.leavers |= {name} & self.seated
        self.ask(name, "leave")
        self.seated.discard(name)

    def restart(self, _):
        self.stage.restart(after=self.rng.choice([0, 600]))
        for guest in self.people.values():
            guest.closed = True
        self.bots = []

    def finish(self):
        for name in NAMES:
            self.ask(name, "pause", on=False)
        for _ in range(10):
            self.moves(None, 30)
            self.read_messages()

    def standings(self, game):
        rows = self.online("Ann").ask("standings", game=game)["rows"]
        return {row["name"]: (row["games"], row["rating"]) for row in rows}


@pytest.mark.parametrize("seed", range(20))
def test_a_rated_game_counts_once_for_each_member_who_was_shown_it(new_stage, monkeypatch, seed):
    monkeypatch.setattr("vabanque_server.app.SystemRandom", lambda: Random(seed))
    rng, stage = Random(seed), new_stage(keep_days=1)
    evening = Evening(stage, rng)
    for game, players in rng.sample(TABLES, 3):
        before, rated = evening.standings(game), rng.random() < 0.85
        evening.open(game, players, rated)
        for event in rng.choices(list(WEIGHTS), list(WEIGHTS.values()), k=rng.randrange(40)):
            getattr(evening, event)(rng.choice(NAMES))
            evening.read_messages()
        (ending,) = rng.choices(["finish", "expire", "close"], [5, 3, 1])
        is_closed = ending == "close" and stage.host("close", evening.code)["type"] != "error"
        if ending == "finish":
            evening.finish()
        stage.wait(DAY + 3600)
        evening.restart(None)

        after, counted = evening.standings(game), evening.shown if rated and not is_closed else ()
        for name in NAMES:
            (games, rating), (games_now, rating_now) = (
                table.get(name, (0, 1500)) for table in (before, after)
            )
            assert games_now - games == (name in counted), name
            assert name in counted or rating_now == rating, name
            assert name not in evening.leavers or rating_now <= rating, name
