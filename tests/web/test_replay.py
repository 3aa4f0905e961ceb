"""Hints, replays and reviews in the page, and the replay that is one file."""

import json
import re
from types import SimpleNamespace

import pytest
from attrs import evolve

from tests.helpers.browser import PICKS
from tests.helpers.clients import play, seat_all
from tests.helpers.processes import SAMPLES, run
from vabanque_client.review.api import Review, ReviewedMove
from vabanque_client.review.replay_page import ShownGame, replay_page
from vabanque_client.terminal.records import open_record
from vabanque_client.terminal.state.recorded import RecordedGame

slow = pytest.mark.slow
MARKUP = "</script><img src=x>"
RIFFIFI, VABANQUE = (SAMPLES / f"record-1-{game}.json" for game in ("riffifi", "vabanque"))
FORFEITED = SAMPLES / "record-2-riffifi.json"


@pytest.fixture
def open_file(new_phone, tmp_path):
    """Opens HTML from a file, with no server. The phone's `requests` are all that it asked for."""

    def open_html(html, **settings):
        (path := tmp_path / "opened.html").write_text(html, encoding="utf-8")
        phone = new_phone(SimpleNamespace(port=0), offline=True, **settings)
        phone.requests = []
        phone.page.on("request", lambda request: phone.requests.append(request.url))
        phone.page.goto(path.as_uri())
        return phone

    return open_html


def place(phone):
    return phone.front.get_by_role("slider").get_attribute("aria-valuetext")


def choose_file(phone, data):
    file = {"name": "game.json", "mimeType": "application/json", "buffer": data}
    phone.page.locator("input[type=file]").set_input_files(file)


def is_usable(phone):
    assert phone.small_targets() == []
    assert phone.serious_violations() == []
    return phone.page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_the_command_writes_a_file_that_replays_alone_and_names_stay_text(open_file, tmp_path):
    record = json.loads(RIFFIFI.read_text("utf-8")) | {"names": [MARKUP, "Ben", "Ben"]}
    record["moves"][1]["stand_in"] = True
    (tmp_path / "game.json").write_text(json.dumps(record))
    done = run("vabanque", "--replay", tmp_path / "game.json", "--html", tmp_path / "game.html")
    assert done.returncode == 0
    ann = open_file((tmp_path / "game.html").read_text("utf-8"))
    ann.see("The start")
    assert MARKUP in ann.page.title()
    assert ann.page.locator(".open-hands .card").count() == 39
    for _ in range(2):
        ann.press("Step forward")
    ann.see("The stand-in moved for Ben")
    assert ann.page.locator(".open-hands .card").count() == 37
    ann.page.keyboard.press("ArrowLeft")
    assert place(ann) == "Move 1 of 39, round 1"
    ann.page.keyboard.press("End")
    ann.see(f"Ben 2 wins with {max(record['scores'])} points.")
    assert ann.page.locator("img").count() == 0
    assert [url for url in ann.requests if not url.startswith(("file:", "data:"))] == []


@slow
@pytest.mark.heavy
def test_the_command_adds_a_review_to_the_file(open_file, tmp_path):
    out = tmp_path / "game.html"
    assert run("vabanque", "--review", RIFFIFI, "--seat", "Ben", "--html", out).returncode == 0
    ben = open_file(out.read_text("utf-8"))
    ben.press("Review")
    ben.see("Review of your play")
    assert ben.page.locator(".seat-tabs .mark").get_attribute("data-seat") == "1"
    assert is_usable(ben)


def test_the_file_runs_no_script_but_its_own(open_file):
    html = replay_page([ShownGame(open_record(RIFFIFI))], "A game")
    intruders = '<script>a = 1</script><script src="data:text/javascript,a = 1"></script>'
    ann = open_file(html.replace("<body>", f"<body>{intruders}"))
    ann.see("The start")
    assert ann.page.evaluate("'a' in window") is False
    assert len(ann.problems) == 2
    ann.problems.clear()


@pytest.mark.parametrize(
    ("flags", "sentence"),
    [
        (["--html", "out.html"], "--html goes with a saved game"),
        (["--replay", "{game}", "--html", "{game}"], "is the record itself"),
        (["--replay", "{game}", "--html", "{folder}"], "is a folder"),
        (["--replay", "{game}", "--html", "{folder}/no/out.html"], "Cannot write"),
    ],
)
def test_a_file_that_cannot_be_written_gets_a_sentence(tmp_path, flags, sentence):
    (game := tmp_path / "game.json").write_bytes(RIFFIFI.read_bytes())
    done = run("vabanque", *(flag.format(game=game, folder=tmp_path) for flag in flags))
    assert done.returncode and sentence in done.stderr
    assert game.read_bytes() == RIFFIFI.read_bytes()


@pytest.mark.slow
def test_a_replay_plays_pauses_and_goes_by_rounds(open_file):
    games = [ShownGame(open_record(path), label=path.name) for path in (VABANQUE, FORFEITED)]
    ann = open_file(replay_page(games, "Two games"))
    ann.press(FORFEITED.name)
    ann.page.keyboard.press("End")
    ann.see("Cy forfeited: it left the game")
    ann.press("Close")
    ann.press(VABANQUE.name)
    ann.page.clock.install(time=0)
    ann.page.clock.pause_at(60)
    ann.press("Play")
    ann.page.clock.run_for(2000)
    ann.press("Pause")
    ann.page.clock.run_for(5000)
    assert place(ann).startswith("Move 3 of")
    assert ann.page.locator(".track .round").all_inner_texts() == ["1", "2", "3", "4"]
    ann.page.keyboard.press("PageDown")
    assert place(ann).endswith("round 2")
    ann.front.get_by_role("slider").fill("0")
    assert place(ann) == "The start, round 1"


@pytest.mark.slow
def test_a_mistake_shows_both_moves_and_no_secret_of_a_rival(open_file):
    record = open_record(VABANQUE)
    positions = RecordedGame(record).positions
    step = [n for n, move in enumerate(positions.moves) if move["action"] == "card"][4]
    turn, played = positions.turn(step), dict(positions.moves[step])
    best = next(dict(move) for move in turn.legal if move["table"] != played["table"])
    judged = {"loss": 0.07, "level_loss": 0.07, "chance": 0.2, "reason": MARKUP}
    move = ReviewedMove(step=step, played=played, best=best, **judged)
    review = Review(seat=turn.seat, moves=[move], start=1 / 3, result=0)
    other = evolve(review, seat=0, moves=[])
    ann = open_file(replay_page([ShownGame(record, [other, review], turn.seat)], "A game"))
    ann.press("Review")
    ann.see("Review of your play")
    assert " ".join(ann.page.locator(".verdict p").all_inner_texts()) == " ".join(review.summary)
    assert "Round 1: from 27% to 20%, with 1 mistake." in ann.page.locator("details").text_content()
    assert ann.page.locator(".chances .drop").count() == 1
    ann.press("27% → 20% to win")
    ann.see(MARKUP)

    def table_with(selector):
        return "ABCDEFG".index(ann.page.locator(f".v-table{selector} > .v-letter").inner_text())

    def known_cards():
        titles = ann.page.locator(".v-table > .unseen").all_text_contents()
        return len(re.findall(r"(?:'s|your) (?:raise|cheat|bluff)", " ".join(titles)))

    assert table_with("[aria-pressed=true]") == best["table"]
    assert table_with(":has(.crossed)") == played["table"]
    ann.press("Chosen")
    assert table_with("[aria-pressed=true]") == played["table"]
    assert known_cards() == 1
    ann.press("Show this in the replay")
    assert known_cards() == 4


@pytest.mark.slow
@pytest.mark.parametrize("game", ["Vabanque", pytest.param("Riffifi", marks=slow)])
def test_a_hint_says_why_and_one_press_plays_it(server, new_phone, game):
    ann, frames = new_phone(server), []
    ann.page.on("websocket", lambda socket: socket.on("framesent", lambda it: frames.append(it)))
    ann.page.on(
        "websocket", lambda socket: socket.on("framereceived", lambda it: frames.append(it))
    )
    ann.enter("Ann").press(game)
    ann.press("Start")
    ann.page.get_by_role("button", name="Hint").press("Enter")
    ann.page.locator("[data-confirm]:enabled").wait_for()
    [hint] = [it for it in map(json.loads, frames) if it["type"] == "hint" and "text" in it]
    advice = ann.page.locator(".advice")
    assert hint["text"] in advice.inner_text()
    assert advice.evaluate("(it) => it.scrollHeight <= it.clientHeight")
    assert ann.hidden_controls() == ann.small_targets() == []
    ann.page.keyboard.press("Enter")
    ann.page.locator(".advice:empty").wait_for(state="attached")
    assert [it["move"] for it in map(json.loads, frames) if it["type"] == "move"] == [hint["move"]]


@pytest.mark.slow
@pytest.mark.parametrize("rated", [True, False])
def test_a_rated_game_and_one_with_a_person_have_no_hint(server, connect, new_phone, rated):
    host = connect(server.port).hello("Host")
    code = host.ask("create", game="riffifi", players=3, rated=rated, sit=False)["room"]
    ann = new_phone(server).enter("Ann", code)
    ann.see("Waiting for 2 more")
    host.ask("add_bot" if rated else "join", room=code)
    host.ask("add_bot", room=code)
    ann.page.locator(PICKS).first.wait_for()
    assert ann.page.get_by_role("button", name="Hint").count() == 0


@slow
@pytest.mark.heavy
def test_a_stranger_gets_a_locked_game_and_its_review_outlasts_a_restart(
    server, connect, new_phone, tmp_path
):
    peers = [connect(server.port).hello(name) for name in ("Ben", "Cy", "Di")]
    code = seat_all(peers, "riffifi", options={"rounds": 2}, password="shh")
    scores = play(peers)["scores"]
    ann = new_phone(server).enter("Ann", code)
    ann.page.get_by_label("Room password").fill("shh")
    ann.press("Enter")
    assert ann.final_scores() == sorted(scores, reverse=True)
    ann.press("Share or save")
    ann.see(code)
    with ann.page.expect_download() as download:
        ann.press("Save the record")
    assert download.value.suggested_filename == f"riffifi-{code}.json"
    assert open_record(download.value.path()).scores == scores
    ann.press("Close")
    ann.press("Review")
    ann.see(re.compile("The expert has judged|The expert is starting"))
    server.restart()
    ann.see("Chance of winning", seconds=90)
    ann.see("Review of Ben's play")
    assert is_usable(ann)
    ann.press("See it on the board")
    assert is_usable(ann)
    ann.page.keyboard.press("Escape")
    ann.press("Replay")
    assert place(ann) == "The start, round 1"
    assert is_usable(ann)


@slow
def test_a_saved_record_opens_and_a_wrong_file_gets_a_sentence(server, new_phone):
    ann, text = new_phone(server).enter("Cy"), FORFEITED.read_text("utf-8")
    ann.press("History")
    for data, sentence in [
        (b"", "not JSON"),
        (bytes(range(256)) * 20, "not JSON"),
        (b"{}", "not a game record"),
        (text[:3000].encode(), "cut short"),
        (text.replace("[18, ", "[99, ").encode(), "damaged"),
    ]:
        choose_file(ann, data)
        ann.see(sentence)
        ann.press("OK")
    choose_file(ann, text.encode("utf-16"))
    ann.see("The start")
    server.restart()  # the new one has not been sent the record
    ann.press("Review")
    ann.see("Review of your play")
    ann.see("Chance of winning", seconds=90)


def test_a_review_shows_its_place_in_the_queue_and_its_failure_loses_nothing(server, new_phone):
    ann, asked = new_phone(server), []

    def keep_reviews_back(page_side):
        server_side = page_side.connect_to_server()

        def forward(text):
            if (request := json.loads(text))["type"] != "review":
                return server_side.send(text)
            asked.append(page_side)
            progress = {"type": "review_progress", "seat": 0, "done": 0, "total": 0, "place": 3}
            page_side.send(json.dumps({"type": "ok", "id": request["id"]}))
            return page_side.send(json.dumps(progress))

        page_side.on_message(forward)

    ann.page.route_web_socket("**/ws", keep_reviews_back)
    ann.enter("Ann").press("History")
    choose_file(ann, RIFFIFI.read_bytes())
    ann.see("The start")
    ann.press("Review")
    ann.see("number 3 in the queue")
    failure = {"type": "error", "code": "internal_error", "message": "It failed.", "seat": 0}
    asked[0].send(json.dumps(failure))
    ann.see("It failed.")
    ann.press("Try again")
    ann.see("number 3 in the queue")
    assert asked == [asked[0]] * 2  # on the same connection
