"""This module plays each lesson's scripted game, and writes it down for the page."""

import json
from collections.abc import Sequence
from typing import Any

from vabanque_client.terminal.boards import BOARDS
from vabanque_client.terminal.boards.base import Roster
from vabanque_client.terminal.boards.lesson import CLOSING_WORDS
from vabanque_protocol.games import Setup
from vabanque_protocol.games.base import Event, Move
from vabanque_protocol.games.match import Match


def lesson_json(game: str) -> str:
    """Return a game's lesson, in the shape of `Script` in the page's lessons/script.js."""
    lesson = BOARDS[game].lesson
    names = ["You", *lesson.rivals]
    setup = Setup.of(game, len(names), lesson.options)
    board, match = BOARDS[game](Roster(names, 0), setup.options), Match(setup, lesson.deals)

    def legal_move(typed: str) -> Move:
        legal = setup.game.legal(match.position, match.to_move[0])
        return next(move for move in legal if board.command(move) == typed)

    def push(events: Sequence[Event]) -> dict[str, Any]:
        view, private = setup.game.view(match.position), setup.game.private(match.position, 0)
        return {"events": events, "view": view, "toMove": list(match.to_move), "private": private}

    steps, pushes = [], [push(match.opening)]
    for index, step in enumerate(lesson.steps):
        words = {"topic": step.topic, "text": step.text, "tap": step.tap}
        terms = {"teaches": step.teaches, "hidden": lesson.hidden_at(index)}
        move = legal_move(step.move) if step.move else None
        steps.append({**words, **terms, "move": move, "at": step.at or None, "pushes": pushes})
        pushes = [push(match.play(match.to_move[0], legal_move(typed))) for typed in step.moves]
    closing = CLOSING_WORDS.format(title=board.title)
    head = json.dumps({"names": names, "options": setup.options, "closing": closing})
    lines = ",\n".join(map(json.dumps, steps))  # a line for each step keeps a diff short
    return f'{head.removesuffix("}")}, "steps": [\n{lines}\n]}}\n'
