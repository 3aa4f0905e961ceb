"""What one address may take of all that is shared. Each request comes with a new token."""

import pytest

from tests.helpers.clients import play, seat_all
from vabanque_protocol import limits
from vabanque_protocol.limits import Quota
from vabanque_server.clients.unsent import UnsentBytes
from vabanque_server.net.listener import address_of

ONE, OTHER, THIRD = "192.0.2.1", "192.0.2.2", "192.0.2.3"
GAME = {"game": "vabanque", "players": 3}


def create(stage, address):
    return stage.guest(address=address).ask("create", **GAME)


def watch(stage, address):
    if not stage.rooms:
        create(stage, None)
    return stage.guest(address=address).ask("watch", room=next(iter(stage.rooms)))


def add_bot(stage, address):
    guest = stage.guest(address=address)
    code = guest.ask("create", **GAME, sit=False)["room"]
    guest.ask("leave", room=code)
    return guest.ask("add_bot", room=code)


def say(stage, address):
    guest = stage.guest(address=address)
    return guest.ask("say", room=guest.ask("create", **GAME)["room"], text="hi")


def hello(stage, address):
    return stage.guest(address=address).welcome


def play_a_game(stage, address):
    if "code" in (refusal := create(stage, address)):
        return refusal
    guests = [stage.guest(address=address) for _ in range(3)]
    seat_all(guests, "vabanque")
    return play(guests)


def register(stage, address):
    return stage.guest(address=address).ask("register")


def lobby_say(stage, address):
    return stage.guest(address=address).ask("lobby_say", text="hi")


def invite(stage, address):
    guest = stage.guest(address=address, social=True)
    code = guest.ask("create", **GAME)["room"]
    return guest.ask("invite", room=code, name=guest.welcome["name"])


TAKE_ONE = {
    "members": register,
    "chat in the lobby": lobby_say,
    "chat by invitations": invite,
    "rooms": create,
    "watchers": watch,
    "house_bots": add_bot,
    "chat": say,
    "tokens": hello,
    "games": play_a_game,
}


@pytest.mark.parametrize("name", TAKE_ONE)
def test_an_address_has_a_share_and_loopback_only_the_total(new_stage, name):
    stage = new_stage(**{name.split()[0]: Quota(total=6, per_address=2)})
    addresses = [ONE, ONE, ONE, OTHER, None, None, None, None, THIRD]
    replies = [TAKE_ONE[name](stage, address) for address in addresses]
    refused = [number for number, reply in enumerate(replies) if "code" in reply]
    assert refused == [2, 7, 8]
    assert {replies[number]["code"] for number in refused} == {"rate_limited"}
    assert "One address may have 2 " in replies[2]["message"]
    assert "This server allows 6 " in replies[7]["message"]


@pytest.mark.slow
def test_a_class_of_300_behind_one_address_meets_no_limit(stage):
    shown, _ = stage.table()
    for _ in range(300):
        guest = stage.guest(address=ONE)
        code = guest.ask("create", game="vabanque", players=6)["room"]
        replies = [guest.ask("add_bot", room=code) for _ in range(5)]
        replies += [guest.ask("say", room=code, text="hi"), guest.ask("watch", room=shown)]
        replies += [guest.ask("register"), guest.ask("lobby_say", text="hi")]
        assert [reply for reply in replies if reply["type"] == "error"] == []


def test_an_addresss_rooms_count_after_a_restart_until_they_end(new_stage):
    stage = new_stage(rooms=Quota(9, 1))
    guests = [stage.guest(address=ONE) for _ in range(3)]
    seat_all(guests, "vabanque")
    stage.restart()
    assert create(stage, ONE)["code"] == "rate_limited"
    play([stage.guest(token=guest.token) for guest in guests])
    assert create(stage, ONE)["type"] == "joined"
    assert ONE not in stage.store.rows("SELECT room FROM ended")[0][0]


def test_what_never_played_is_not_kept_and_makes_way(new_stage):
    stage = new_stage(rooms=Quota(9, 2))
    for _ in range(20):
        guest = stage.guest(address=ONE)
        guest.ask("leave", room=guest.ask("create", **GAME)["room"])
        guest.close()
    assert len(stage.rooms) == 2
    stage.wait(limits.EMPTY_ROOM_LIFE + 1)
    for table in ("players", "rooms", "ended"):
        assert stage.store.rows(f"SELECT * FROM {table}") == []
    stage.restart()
    assert stage.guest(token=guest.token).welcome["type"] == "welcome"
    forged = guest.token[:-1] + ("0" if guest.token[-1] != "0" else "1")
    assert stage.guest(token=forged).welcome["code"] == "bad_token"


def test_past_the_limit_on_bots_the_referee_moves_for_a_leaver(new_stage):
    stage = new_stage(house_bots=Quota(1, 1))
    code, (ann, ben, cy) = stage.table()
    for guest in (ben, ann):
        guest.ask("leave", room=code)
    assert len(stage.house_bots()) == 1
    stage.wait(1.1)
    assert cy.push()["events"][0] == {"kind": "timeout", "seat": 0}


def test_a_paused_game_gives_its_bots_back(new_stage):
    stage = new_stage(house_bots=Quota(2, 2))
    ann = stage.guest()
    code = ann.ask("create", **GAME)["room"]
    assert [ann.ask("add_bot", room=code)["type"] for _ in range(2)] == ["ok", "ok"]
    assert add_bot(stage, OTHER)["code"] == "rate_limited"
    ann.close()
    assert add_bot(stage, OTHER)["type"] == "ok"


def test_someone_who_comes_and_goes_floods_no_room(stage):
    ann, restless = stage.guest(), stage.guest("Rex")
    code = ann.ask("create", **GAME)["room"]
    for _ in range(500):
        restless.ask("leave", room=code)
        restless.ask("join", room=code)
    stage.wait(1)
    assert len(ann.all("room")) <= limits.ROOM_PUSHES.burst + 1
    assert ann.all("room")[-1]["seats"][1]["name"] == "Rex"


def test_an_ended_game_is_replayed_only_for_a_request_that_may_see_it(stage, monkeypatch):
    code, guests = stage.table(password="sesame")
    play(guests)
    monkeypatch.setattr(stage.store, "ended_game", None)
    sam = stage.guest("Sam")
    for kind in ("watch", "join", "get_record", "move", "say", "free_seat", "rematch", "add_bot"):
        reply = sam.ask(kind, room=code, step=0, move={}, text="hi", seat=0)
        assert reply["code"] in ("bad_password", "not_seated", "not_allowed")


def test_the_largest_backlogs_of_the_address_with_most_are_dropped(stage):
    unsent, mib = UnsentBytes(Quota(total=8, per_address=5)), 2**20
    sizes = [(ONE, 3), (ONE, 1), (ONE, 2), (None, 4), (OTHER, 1), (THIRD, 1), (THIRD, 5)]
    clients = [stage.connect(address) for address, _ in sizes]
    for client, (_, size) in zip(clients, sizes, strict=True):
        unsent.grow(client, size * mib)
    assert [number for number, client in enumerate(clients) if client.hung_up] == [0, 3, 6]


@pytest.mark.parametrize(
    ("host", "address"),
    [
        ("127.0.0.9", None),
        ("::1", None),
        ("::ffff:192.0.2.1", ONE),
        ("2001:db8:0:1:aaaa::1", "2001:db8:0:1::/64"),
        ("fe80::1%eth0", "fe80::/64"),
    ],
)
def test_an_ipv6_network_counts_as_one_address(host, address):
    assert address_of(host) == address


def test_one_address_cannot_fill_everyones_buffers_with_chat(stage):
    reader = stage.guest(social=True)
    for _ in range(60):
        guest = stage.guest(address=ONE)
        for _ in range(20):
            guest.ask("lobby_say", text="\U0001f600" * 300)
    assert sum(len(line["text"].encode()) for line in reader.all("lobby_chat")) == 120_000
