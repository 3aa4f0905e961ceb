"""This module builds the server's parts, connects them, and runs them."""

import logging
import math
import socket
import time
from functools import partial
from random import Random, SystemRandom

import attrs
import trio

from vabanque_protocol import limits
from vabanque_protocol.limits import Quota
from vabanque_protocol.wire.address import Address

from .advice.adviser import Adviser
from .advice.uploads import Uploads
from .advice_process import AdviceProcess
from .bot_process import BotProcess
from .clients.background import ThreadQueue
from .clients.members import Members
from .clients.outbox import Outbox
from .clients.players import Players
from .clients.sanctions import Sanctions
from .clients.scheduler import Scheduler
from .clients.unsent import UnsentBytes
from .clock import Clock
from .club.results import Results
from .identity import Identity
from .log import report_bug
from .net.connection import ConnectionServices
from .net.event_loop import EventLoop, Wakeup
from .net.listener import EVERYWHERE, accept_from, raise_descriptor_limit
from .net.site import Site
from .quota import CountQuota, RateQuota
from .rate_limit import Limiters
from .referee.admin_lists import AdminLists
from .referee.admin_requests import AdminRequests
from .referee.admission import NEWCOMERS, Admission
from .referee.advice_requests import AdviceRequests
from .referee.club_requests import ClubRequests
from .referee.dispatch import Referee
from .referee.forgetting import Forgetting
from .referee.passwords import GuessLimiter, RoomLocks
from .referee.room_requests import RoomRequests
from .referee.routes import routes
from .referee.screening import Screening
from .referee.social_requests import SocialRequests
from .referee.tournament_requests import TournamentRequests
from .rooms.archive import Archive
from .rooms.history import GameHistory
from .rooms.house_bots import HouseBots
from .rooms.lobby import Lobby
from .rooms.room_quota import RoomQuota
from .rooms.services import RoomServices
from .settings import Settings
from .standing.registry import StandingBots
from .storage.calendar import Calendar
from .storage.club import ClubStore
from .storage.store import Store
from .storage.tournaments import TournamentStore
from .tournaments.feed import TournamentFeed
from .tournaments.organising import Organising
from .tournaments.registry import Tournaments
from .tournaments.rounds import Rounds
from .tournaments.tournament import Tournament

log = logging.getLogger(__name__)

_OWN_FILES = 32
# Connections that we have closed, and that wait for the peer to read our last error.
_LINGERING = Quota(500, 50)


class App:
    """An app is one whole server, wired together. The caller closes the store."""

    def __init__(
        self,
        store: Store,
        clock: Clock,
        settings: Settings,
        identity: Identity,
        rng: Random | None = None,
    ) -> None:
        self._clock = clock
        self._settings = settings
        self._identity = identity
        self._work, self._bot_news, self._jobs = Wakeup(), Wakeup(), Wakeup()
        self.background = background = ThreadQueue(self._jobs.set)
        outbox, limiters = Outbox(clock, self._work.set), Limiters(clock)
        self._outbox = outbox
        self.scheduler = scheduler = Scheduler(outbox, time.perf_counter)
        calendar, club = Calendar(clock, store), ClubStore(store)
        members = Members(settings.members, store, clock, calendar)
        self.players = players = Players(store, members)
        rng = rng or SystemRandom()  # deals and late players' moves must be beyond any guess
        sanctions = Sanctions(store, clock)
        results = Results(club, members, clock, rng, limiters.new(limits.RATED_MEETINGS))

        self.house_bots = house_bots = HouseBots(settings.house_bots, outbox, self._bot_news.set)
        archive, watchers = Archive(store, scheduler), CountQuota("watchers", settings.watchers)
        history = GameHistory(store, club, archive)
        services = RoomServices(
            store=store,
            clock=clock,
            settings=settings,
            rng=rng,
            outbox=outbox,
            house_bots=house_bots,
            calendar=calendar,
            archive=archive,
            players=players,
            members=members,
            results=results,
            watchers=watchers,
            room_pushes=limiters.new(limits.ROOM_PUSHES),
        )
        room_quota = RoomQuota(settings.rooms, settings.games, store, limiters)
        self.lobby = lobby = Lobby(services, players, members, scheduler, room_quota)
        expire_members = partial(results.expire_members, players.has_seat)
        expire_members()

        unfinished: dict[str, Tournament] = {}
        pushes, comings = map(limiters.new, (limits.TOURNAMENT_PUSHES, limits.COMINGS_AND_GOINGS))
        feed = TournamentFeed(
            unfinished, players, lobby, clock, calendar, outbox, scheduler, pushes, comings
        )
        quota = CountQuota("unfinished tournaments", settings.tournaments)
        self.tournaments = tournaments = Tournaments(
            unfinished, feed, TournamentStore(store), quota, players, lobby, clock, outbox
        )
        lobby.table_listener = rounds = Rounds(
            tournaments, lobby, players, house_bots, scheduler, clock, calendar, rng
        )
        rounds.restore()
        organising = Organising(tournaments, rounds, lobby, players, members, rng)
        standing = StandingBots(players, lobby, tournaments, results, clock, limiters)

        guesses = GuessLimiter(limiters)
        screening = Screening(settings, players, members, sanctions, house_bots, guesses)
        tokens = RateQuota("new tokens", settings.tokens, limiters)
        self.admission = admission = Admission(
            settings,
            clock,
            outbox,
            players,
            members,
            house_bots,
            lobby,
            tournaments,
            standing,
            CountQuota("screens", limits.SCREENS),
            tokens,
            identity.fingerprint,
        )
        locks = RoomLocks(guesses, background)
        chat_by_player = limiters.new(limits.CHAT_LINES)
        chat = RateQuota("lines of chat", settings.chat, limiters)
        self._advice_news, uploads = Wakeup(), Uploads()
        self.adviser = adviser = Adviser(outbox, self._advice_news.set)
        forgetting = Forgetting(store, club, clock, scheduler, sanctions, history, lobby, adviser)
        forgetting.resume()
        rooms = RoomRequests(
            outbox, players, house_bots, lobby, locks, watchers, organising, standing
        )
        self.routes = routes(
            admission,
            rooms,
            AdviceRequests(outbox, lobby, rooms, adviser, uploads),
            SocialRequests(
                outbox,
                players,
                sanctions,
                lobby,
                tournaments,
                organising,
                standing,
                results,
                chat_by_player,
                chat,
            ),
            ClubRequests(outbox, players, members, lobby, club, history),
            TournamentRequests(
                outbox, players, calendar, locks, lobby, tournaments, rounds, organising
            ),
            AdminRequests(
                outbox,
                store,
                club,
                players,
                members,
                sanctions,
                results,
                lobby,
                tournaments,
                organising,
                admission,
                AdminLists(calendar, club, players, members, lobby),
                forgetting,
            ),
        )
        self.referee = Referee(
            self.routes,
            screening,
            admission,
            lobby,
            store,
            clock,
            outbox,
            scheduler,
            limiters.new(limits.ERRORS),
            (
                limiters.sweep,
                background.drop_closed,
                expire_members,
                adviser.sweep,
                uploads.drop_closed,
            ),
        )
        self._work.set()

    async def serve(self, listeners: list[socket.socket], site: Site | None = None) -> None:
        """Serve until cancelled. The caller closes the listeners."""
        loop = EventLoop(self.referee, self.scheduler, self._outbox, self._clock, self._work)
        own = own_address(listeners[0])
        bots = BotProcess(self.house_bots, own, self._settings.password, self._bot_news.wait)
        async with trio.open_nursery() as nursery:
            nursery.start_soon(loop.run)
            nursery.start_soon(bots.run)
            nursery.start_soon(AdviceProcess(self.adviser, self._advice_news.wait).run)
            nursery.start_soon(self._work_in_background)
            unsent = UnsentBytes(self._settings.unsent_mib)
            lingering = CountQuota("closing connections", _LINGERING)
            services = ConnectionServices(
                self.referee,
                self.scheduler,
                self._clock,
                unsent,
                lingering,
                self._identity.context,
                site,
                nursery,
            )
            for listener in listeners:
                nursery.start_soon(accept_from, listener, loop, services)

    async def _work_in_background(self) -> None:
        while True:
            await self._jobs.wait()
            while job := self.background.take():
                try:
                    await trio.to_thread.run_sync(job.work)
                except Exception as error:
                    report_bug(error, "background work")
                    job.client.drop()
                job.done()


def own_address(listener: socket.socket) -> Address:
    """Return the address at which this machine reaches the server."""
    host, port = listener.getsockname()[:2]
    return Address({EVERYWHERE: "127.0.0.1", "::": "::1"}.get(host, host), port)


def fit_to_system(settings: Settings) -> Settings:
    """Raise the limit on open files, and lower the connection limits if it is still too low."""
    players, bots = settings.connections, settings.house_bots.total
    allowed = raise_descriptor_limit(players + bots + NEWCOMERS + _LINGERING.total + _OWN_FILES)
    settings = attrs.evolve(settings, sockets=max(4, allowed - _OWN_FILES))
    spare = max(2, allowed - _OWN_FILES - min(allowed // 8, 200))
    if players + bots <= spare:
        return settings
    bots = min(bots, max(1, spare // 6, spare - players))
    players = min(players, spare - bots)
    capacity = f"{players} players and {bots} house bots"
    log.warning("The system allows %d open files: room for %s.", allowed, capacity)
    return attrs.evolve(
        settings,
        connections=players,
        connections_per_address=min(settings.connections_per_address, math.ceil(0.75 * players)),
        house_bots=Quota(bots, min(settings.house_bots.per_address, math.ceil(0.75 * bots))),
    )
