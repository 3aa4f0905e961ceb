"""The real referee in virtual time, without sockets."""

from tests.helpers.clients import Talker, seat_all
from vabanque_protocol.wire.framing import FrameReader, frame
from vabanque_server.app import App
from vabanque_server.clients.client import Client
from vabanque_server.clock import Clock
from vabanque_server.identity import own_identity
from vabanque_server.settings import Settings
from vabanque_server.storage.store import Store

_identities = {}  # by certificate


def _identity(store):
    """Making and loading a certificate is half of a stage's cost, so new stages share one."""
    if _identities and store.value("certificate") is None:
        store.set_value_now("certificate", next(iter(_identities)))
    identity = _identities.get(store.value("certificate")) or own_identity(store)
    return _identities.setdefault(store.value("certificate"), identity)


class Guest(Talker, Client):
    """A client straight into a `Stage`'s referee."""

    def __init__(self, stage, address=None):
        Talker.__init__(self)
        Client.__init__(self, address)
        self.stage = stage
        self.reader = FrameReader.for_client()
        self.hung_up = False
        self.unread = 0

    def deliver(self, data):
        self.reader.feed(data)
        while message := self.reader.read():
            self.seen.append(message)

    def work(self):
        return self.stage.referee.serve_next(self)

    def resume_requests(self):
        self.write(b"")

    def drop(self):
        self.hung_up = True
        self.stage.referee.disconnect(self)

    def hang_up(self):
        self.hung_up = True

    def write(self, data):
        self.frames.feed(data)
        while self.stage.referee.serve_next(self):
            pass

    def send(self, **message):
        self.write(frame(message))
        self.stage.flush()

    def read(self):
        self.unread += 1
        return self.seen[self.unread - 1]

    def sync(self):
        pass

    def close(self):
        self.stage.referee.disconnect(self)
        self.stage.flush()


class Stage:
    """The real referee on real SQLite, in virtual time. A seeded `rng` fixes its deals and lots."""

    def __init__(self, data, rng=None, **settings):
        self.data, self.settings, self.time = data, Settings(**settings), 1_800_000_000.0
        self.rng = rng
        self.open()

    def open(self):
        self.store = Store(self.data)
        self.clock = Clock(lambda: self.time, lambda: self.time)
        self.app = App(self.store, self.clock, self.settings, _identity(self.store), self.rng)
        self.referee, self.rooms = self.app.referee, self.app.lobby.rooms
        self.flush()

    def restart(self, after=0):
        self.store.close()
        self.time += after
        self.open()

    def flush(self):
        while (job := self.app.background.take()) or self.app.scheduler.has_work:
            if job:
                job.work()
                job.done()
            self.app.scheduler.run_round()
        self.referee.flush()
        self.referee.flush()  # what the first one set off

    def connect(self, address=None):
        guest = Guest(self, address)
        self.referee.connect(guest)
        self.flush()
        return guest

    def guest(self, name="Ann", address=None, **fields):
        return self.connect(address).hello(name, **fields)

    def browser(self, name="Ann", **fields):
        """A guest whom the referee takes for a WebSocket, though it keeps its frames."""
        guest = self.connect()
        guest.transcode = bytes
        return guest.hello(name, **fields)

    def table(self, game="vabanque", players=3, **fields):
        """A full room: its code and its guests."""
        guests = [self.guest(name) for name in ("Ann", "Ben", "Cy", "Di", "Ed", "Flo")[:players]]
        return seat_all(guests, game, **fields), guests

    def host(self, command, argument=""):
        """As `vabanque-admin` would."""
        host = self.guest("host", token=self.settings.host_key)
        reply = host.ask("admin", command=command, argument=argument)
        host.close()
        return reply

    def members(self, *names):
        guests = [self.guest(name) for name in names]
        assert all(guest.ask("register")["type"] == "ok" for guest in guests)
        return guests

    def house_bots(self):
        """Connects as the bot process would."""
        tokens = [token for token in self.app.house_bots.tokens.values() if not token.client]
        return [self.guest("bot", token=t.secret, password=self.settings.password) for t in tokens]

    def wait(self, seconds):
        end = self.time + seconds
        while self.time < end:
            self.time = min(end, self.time + max(self.clock.until_next(), 0.001))
            self.referee.queue_alarms()
            self.referee.sweep()
            self.flush()
