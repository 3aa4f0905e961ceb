"""Seats OpenSpiel's IS-MCTS: vabanque-bot ADDRESS --strategy examples/ismcts_bot.py:Searcher"""

from typing import Any

from open_spiel.python.algorithms import ismcts, mcts

from vabanque import Move, Turn
from vabanque.env import move_of
from vabanque.env.openspiel import state_of


class Searcher:
    simulations = 100

    def move(self, turn: Turn[Any, Any]) -> Move:
        state = state_of(turn)
        bot = ismcts.ISMCTSBot(state.get_game(), mcts.RandomRolloutEvaluator(), 1, self.simulations)
        return move_of(turn.game, bot.step(state))
