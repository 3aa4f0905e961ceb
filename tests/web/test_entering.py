"""From the code on the wall to a seat."""


def test_a_newcomer_types_a_name_and_has_a_seat(server, connect, new_phone):
    host = connect(server.port).hello("Host")
    code = host.ask("create", game="riffifi", players=3)["room"]
    phone = new_phone(server).enter("<b>Ann</b>", code.lower())
    phone.see("Waiting for 1 more")
    assert phone.page.evaluate("isSecureContext") is False
    assert host.all("room")[-1]["seats"][1] == {
        "seat": 1,
        "open": False,
        "connected": True,
        "name": "<b>Ann</b>",
        "browser": True,
    }
    phone.see("<b>Ann</b>")
