"""This module holds every limit in PROTOCOL.md. Times are in seconds unless named otherwise."""

from typing import NamedTuple


class Rate(NamedTuple):
    """A rate configures a token bucket rate limiter: its capacity and its refill rate."""

    burst: int
    per_second: float


class Quota(NamedTuple):
    """A quota limits a resource, for all clients together and for each IP address."""

    total: int
    per_address: int


DAY = 24 * 3600

REQUEST_BYTES = 16 * 1024
REQUEST_DEPTH = 8
REQUEST_ITEMS = 256
SERVER_FRAME_BYTES = 1024 * 1024
UNSENT_BYTES = 4 * 1024 * 1024
UNSENT_BYTES_PER_ROOM = 128 * 1024  # a resume brings each room's whole event history

INTEGER = 2**31 - 1
ID_INTEGER = 2**53
ID_CHARACTERS = 64
NAME_CHARACTERS = 24
QR_PREFIX_CHARACTERS = 128
CHAT_CHARACTERS = 300
CHAT_LINE_BYTES = 100  # towards `CHAT_A_MINUTE`, a longer line counts as several
PASSWORD_CHARACTERS = 256

CONNECTIONS = 10_000
CONNECTIONS_PER_ADDRESS = 1_000
ROOMS_PER_PLAYER = 256
ROOMS_LISTED = 200
PLAYERS_LISTED = 500
PLAYERS_PUSHED = 100
WATCHERS_NAMED = 20
STANDINGS_ROWS = 100
HISTORY_GAMES = 20
LINKED_DEVICES = 20
PROVISIONAL_GAMES = 5
REPLAY_STEPS = 40
RECORD_BYTES = 256 * 1024
RECORD_NAME_CHARACTERS = 64
ADVICE_PER_CONNECTION = 16  # waiting hints, and as many reviews
CERTAIN = 10_000  # a chance of 100%, since the server sends no floats
ENTRANTS = 300
TOURNAMENT_ROUNDS = 20
TOURNAMENTS_FOLLOWED = 20
TOURNAMENTS_LISTED = 50
TITLE_CHARACTERS = 40
PROGRAMS_LISTED = 100

# A standing bot's default terms, and the most that it may ask for.
LEAST_TURN_MS = 1000
AT_ONCE = 12
SHARE = 3
MOST_AT_ONCE = 100
STANDING_SEATS = 200  # idle games included; it is below `ROOMS_PER_PLAYER`
SEATS_PER_ADDRESS = 2  # times `at_once`, idle games included

# Each per-address limit leaves room for a class of 300 behind one address.
ROOMS = Quota(50_000, 1_000)
WATCHERS = Quota(100_000, 2_000)
HOUSE_BOTS = Quota(2_000, 1_500)
TOURNAMENTS = Quota(500, 20)
SCREENS = Quota(500, 50)
UNSENT_MIB = Quota(96, 32)
CHAT_A_MINUTE = Quota(30_000, 1_200)
TOKENS_A_MINUTE = Quota(120_000, 6_000)
MEMBERS = Quota(20_000, 400)  # the per-address limit counts over `MEMBER_DAYS`
GAMES_KEPT = Quota(1_000_000, 20_000)  # the per-address limit counts over a day
ADVICE_WAITING = Quota(1_000, 400)  # hints, and as many reviews

UPLOADS = Quota(200, 50)  # saved records that are open

ERRORS = Rate(100, 20)
WRONG_PASSWORDS = Rate(10, 1)
FIRST_TRIES = Rate(3, 1 / 60)  # a player's wrong passwords that have an allowance apart
CHAT_LINES = Rate(20, 2)
ROOM_PUSHES = Rate(100, 5)
TOURNAMENT_PUSHES = Rate(20, 2)
COMINGS_AND_GOINGS = Rate(10, 1 / 30)  # of one player, that a tournament is told of at once
RATED_MEETINGS = Rate(20, 20 / DAY)  # in which one member can gain from one standing bot
LADDER_INVITATIONS = Rate(30, 1 / 600)  # from one standing bot to another
LADDER_ROOMS = Rate(10, 1)
OWN_LADDER_ROOMS = Rate(3, 1 / 5)

HELLO_TIME = 10
FRAME_TIME = 10
HEARTBEAT = 15
UPDATE_DELAY = 0.05
LOBBY_INTERVAL = 0.5

SHORTEST_TURN_MS = 100
PLAY_TURN_MS = 60_000
GRACE = 0.05

STAND_IN_AFTER = 30
BROWSER_STAND_IN_AFTER = 5 * 60  # of their own turn
FREE_SEAT_AFTER = 120
ANYONE_FREES_AFTER = 10 * 60
PAUSES = 3
PAUSE_TIME = 30 * 60
HOUSE_BOT_TIME = 20
NO_HOUSE_BOT_TIME = 1
EMPTY_ROOM_LIFE = 10 * 60
WAITING_ROOM_LIFE = DAY
TOURNAMENT_LIFE = 14 * DAY  # between two rounds
GAME_DAYS = 30
MEMBER_DAYS = 30
LINK_TIME = 10 * 60
REMATCH_HOLD = 120
INVITATION_TIME = 120
IDLE_AFTER = 20
REMOVED_TIME = 60
