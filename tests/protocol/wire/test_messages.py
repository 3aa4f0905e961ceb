from vabanque_protocol.wire.messages import Ok, Pong, read_message
from vabanque_protocol.wire.requests import Join, Watch


def test_a_client_accepts_words_from_a_later_version():
    notice = {"type": "notice", "room": "ABCD", "kind": "promoted", "seat": 0, "message": "Hi."}
    assert read_message(notice).kind == "promoted"
    room = {"type": "room", "room": "ABCD", "game": "riffifi", "players": 3, "options": {}}
    room |= {"turn_ms": 0, "state": "adjourned", "locked": False, "seats": []}
    assert read_message(room).state == "adjourned"


def test_messages_compare_hash_and_print_by_their_fields_and_hide_secrets():
    assert len({Join("KXQP"), Join("KXQP"), Join("KXQP", 1), Watch("KXQP"), Ok(), Ok()}) == 4
    assert Ok() != Pong()
    assert Join("KXQP") != Join("KXQP", password="sesame")
    assert repr(Join("KXQP", password="sesame")) == "Join(room='KXQP', seat=None)"
