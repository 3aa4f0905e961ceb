from vabanque_protocol.wire.messages import read_message


def test_a_client_accepts_words_from_a_later_version():
    notice = {"type": "notice", "room": "ABCD", "kind": "promoted", "seat": 0, "message": "Hi."}
    assert read_message(notice).kind == "promoted"
    room = {"type": "room", "room": "ABCD", "game": "riffifi", "players": 3, "options": {}}
    room |= {"turn_ms": 0, "state": "adjourned", "locked": False, "seats": []}
    assert read_message(room).state == "adjourned"
