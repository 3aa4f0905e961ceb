"""Who is on, lobby chat, invitations, announcements and a room's watchers."""

GAME = {"game": "vabanque", "players": 3}
NEW_PUSHES = ("lobby_chat", "invited", "announcement", "watchers")


def test_who_is_on_and_where(stage):
    ann, wes, lou = stage.members("Ann")[0], stage.guest("Wes"), stage.guest("Lou", social=True)
    lou.ask("watch_lobby")
    code = ann.ask("create", **GAME)["room"]
    wes.ask("watch", room=code)
    stage.guest("Gone").close()
    stage.wait(1)
    assert lou.ask("who")["players"] == [
        {"name": "Ann", "member": True, "room": code},
        {"name": "Wes", "member": False, "room": code, "watching": True},
        {"name": "Lou", "member": False},
    ]
    assert lou.all("lobby")[-1]["players"] == lou.ask("who")["players"]


def test_new_kinds_of_push_go_only_to_who_asked(stage):
    ann, old = stage.guest(social=True), stage.guest("Old")
    code = ann.ask("create", **GAME)["room"]
    old.ask("watch", room=code)
    old.ask("lobby_say", text="hi")
    stage.host("announce", "Last round")
    assert ann.ask("invite", room=code, name="Old")["code"] == "not_allowed"
    old.ask("leave", room=code)
    assert ann.all(*NEW_PUSHES) == [
        {"type": "watchers", "room": code, "names": ["Old"], "total": 1},
        {"type": "lobby_chat", "name": "Old", "text": "hi"},
        {"type": "announcement", "text": "Last round"},
        {"type": "watchers", "room": code, "names": [], "total": 0},
    ]
    assert old.all(*NEW_PUSHES) == []
    assert old.all("chat") == [
        {"type": "chat", "room": code, "name": "(host)", "text": "Last round"}
    ]
    assert stage.guest("(host)").welcome["renamed"]


def test_an_invitation_opens_a_locked_room(stage):
    ann, ben = stage.guest(), stage.guest("Ben", social=True)
    code = ann.ask("create", **GAME, password="sesame")["room"]
    assert ben.ask("invite", room=code, name="Ben")["code"] == "not_seated"
    assert ann.ask("invite", room=code, name="Zed")["code"] == "no_such_player"
    assert ann.ask("invite", room=code, name="ben")["type"] == "ok"
    assert ben.all("invited") == [
        {"type": "invited", "room": code, "game": "vabanque", "name": "Ann"}
    ]
    assert ben.ask("join", room=code)["seat"] == 1
