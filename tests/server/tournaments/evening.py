"""A tournament on the real referee, in virtual time."""

from tests.helpers.clients import PUSHES

SHORT = {"game": "riffifi", "options": {"rounds": 1}}


class Evening:
    def __init__(self, stage, count, rounds=2, **fields):
        self.stage, self.host = stage, stage.guest("Host")
        created = self.host.ask("create_tournament", **SHORT, rounds=rounds, **fields)
        self.code, self.password = created["tournament"], fields.get("password")
        self.guests = [self.enter(f"P{number}") for number in range(count)]

    def enter(self, name, **fields):
        guest = self.stage.guest(name, **fields)
        assert self.ask(guest, "join_tournament", password=self.password)["type"] == "tournament"
        return guest

    def ask(self, guest, kind, **fields):
        return guest.ask(kind, tournament=self.code, **fields)

    def do(self, kind, **fields):
        reply = self.ask(self.host, kind, **fields)
        assert reply["type"] == "ok", reply

    def info(self):
        return self.ask(self.host, "watch_tournament") | {"id": None}

    def row(self, name):
        return next(row for row in self.info()["standings"] if row["name"] == name)

    def seated(self):
        return [table["names"] for table in self.info()["tables"]]

    def room(self):
        return self.info()["tables"][0]["room"]

    def play(self, *more):
        """Plays every table for as long as someone who is connected is to move."""
        talkers = [*self.guests, *more, *self.stage.house_bots()]
        while turns := [(t, turn) for t in talkers if not t.closed and (turn := turn_of(t))]:
            for talker, turn in turns:
                assert talker.move(turn)["type"] == "ok"

    def resume(self, guest):
        return self.stage.guest(guest.welcome["name"], token=guest.token)

    def restart(self, after=0):
        self.stage.restart(after)
        self.host, *self.guests = map(self.resume, (self.host, *self.guests))


def turn_of(guest):
    last = next((m for m in reversed(guest.seen) if m["type"] in (*PUSHES, "joined")), {})
    return last if last.get("type") == "turn" else None
