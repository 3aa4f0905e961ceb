"""The real referee in virtual time, without sockets."""

from tests.helpers.clients import Talker, seat_all
from vabanque_protocol.wire.framing import FrameReader, frame
from vabanque_server.clients.client import Client
from vabanque_server.clock import Clock
from vabanque_server.referee.dispatch import Referee
from vabanque_server.rooms.services import RoomServices, Settings
from vabanque_server.storage.store import Store


class Guest(Talker, Client):
    """A link straight into a `Stage`'s referee."""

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
    """The real referee on real SQLite, in virtual time."""

    def __init__(self, data, **settings):
        self.data, self.settings, self.time = data, Settings(**settings), 1_800_000_000.0
        self.open()

    def open(self):
        self.store = Store(self.data)
        self.venue = RoomServices(
            self.store, Clock(lambda: self.time, lambda: self.time), self.settings
        )
        self.referee = Referee(self.venue)
        self.rooms = self.referee.lobby.rooms
        self.flush()

    def restart(self, after=0):
        self.store.close()
        self.time += after
        self.open()

    def flush(self):
        self.referee.flush()
        self.referee.flush()  # what the first one set off

    def link(self, address=None):
        guest = Guest(self, address)
        self.referee.connect(guest)
        self.flush()
        return guest

    def guest(self, name="Ann", **fields):
        return self.link().hello(name, **fields)

    def table(self, game="vabanque", players=3, **fields):
        """A full room: its code and its guests."""
        guests = [self.guest(name) for name in ("Ann", "Ben", "Cy", "Di", "Ed", "Flo")[:players]]
        return seat_all(guests, game, **fields), guests

    def house_bots(self):
        """Connects as the bot host would."""
        keys = [key for key in self.venue.house.keys.values() if not key.link]
        return [self.guest("bot", token=key.token, password=self.settings.password) for key in keys]

    def wait(self, seconds):
        end = self.time + seconds
        while self.time < end:
            self.time = min(end, self.time + max(self.venue.clock.until_next(), 0.001))
            self.referee.ring_alarms()
            self.referee.sweep()
            self.flush()
