"""The page tells each game in the terminal's own sentences."""

import json

import pytest

from tests.helpers.games import every_setup
from tests.helpers.pushes import NAMES, catch_up, pushes
from vabanque_client.terminal.boards import BOARDS
from vabanque_client.terminal.boards.base import GameScene, Roster
from vabanque_protocol.games import GAMES
from vabanque_protocol.text import isolate

TELL = """async (text) => {
  const { game, names, me, options, tellings } = JSON.parse(text);
  const { Roster } = await import("/static/games/roster.js");
  const { createStory } = await import(`/static/games/${game}/game.js`);
  return JSON.stringify(tellings.map((pushes) => {
    const story = createStory(new Roster(names, me ?? undefined), options);
    const words = pushes.map(({ events, settled }) => {
      const scenes = story.scenes(events, settled);
      if (JSON.stringify(scenes.at(-1).view) !== JSON.stringify(settled.view)) return "unsettled";
      return scenes.flatMap((scene) => scene.words);
    });
    return { words, won: story.wonByRound };
  }));
}"""


def as_the_terminal_tells(setup, me, told):
    roster = Roster([isolate(name) for name in NAMES[: setup.players]], me)
    board = BOARDS[setup.game.name](roster, setup.options)
    words = []
    for push in told:
        view, to_move, known = (push["settled"][key] for key in ("view", "toMove", "known"))
        scenes = board.scenes(push["events"], GameScene(view, to_move, known))
        words.append([sentence for scene in scenes for sentence in scene.words])
    return {"words": words, "won": [won for _, won in sorted(board.won_by_round.items())]}


@pytest.mark.slow
@pytest.mark.parametrize("game", GAMES)
def test_the_page_tells_a_game_as_the_terminal_does(game, server, new_phone):
    phone = new_phone(server)
    phone.page.goto(phone.url)
    for seed, case in enumerate(every_setup(game)):
        (setup,) = case.values
        for me in (seed % setup.players, None):
            told = pushes(setup, f"{seed} {me}", me)
            tellings = [told, catch_up(told, len(told) // 3), catch_up(told, len(told))]
            given = {"game": game, "names": NAMES[: setup.players], "me": me}
            given |= {"options": setup.options, "tellings": tellings}
            heard = json.loads(phone.page.evaluate(TELL, json.dumps(given)))
            for by_page, telling in zip(heard, tellings, strict=True):
                by_terminal = as_the_terminal_tells(setup, me, telling)
                assert by_page["words"] == by_terminal["words"], (case.id, me)
                assert by_page["won"] == by_terminal["won"] != [], (case.id, me)
