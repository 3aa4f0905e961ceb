"""A game with no server."""

import threading

import pytest
import trio

from tests.helpers.games import every_setup, positions
from vabanque_client.terminal.frontends.plain import PlainOutput
from vabanque_client.terminal.screens.game.offline import OfflineScreen
from vabanque_client.terminal.shell import Shell
from vabanque_client.terminal.state.offline import OfflineGame


@pytest.mark.parametrize("setup", every_setup())
def test_a_game_goes_on_from_a_late_position_to_its_end(setup, capsys):
    *_, (whole, _) = positions(setup, seed=0)
    step, names = whole.step - 12, "UVWXYZ"[: setup.players]
    start = next(match for match, _ in positions(setup, seed=0) if match.step == step)
    threads = set()

    def opponent(turn):
        threads.add(threading.current_thread())
        assert turn.seat != 1
        return turn.legal[0]

    async def play():
        async with trio.open_nursery() as nursery:
            output = PlainOutput(unicode=True)
            shell = Shell(nursery, output, False, trio.current_time)
            offline = OfflineGame(setup, start.deals, start.moves, names, 1, shell)
            assert list(offline.room.log)
            assert not capsys.readouterr().out
            shell.show(OfflineScreen(offline, opponent, shell, "Retry", print))
            while True:
                while shell.jobs:
                    await output.wait_for_change()
                if offline.room.over:
                    return offline.match
                assert list(offline.room.scene.known) == [1]
                assert not shell.enter("chop a")
                assert shell.enter(shell.screen.completions()[0].upper())

    match = trio.run(play)
    assert match.moves[:step] == start.moves
    assert match.outcome.reason == "finished"
    assert threading.main_thread() not in threads
    said = capsys.readouterr().out
    assert said.count("Your turn.") == sum(made.seat == 1 for made in match.moves[step:])
    assert said.count("Game over") == 1
