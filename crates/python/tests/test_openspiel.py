"""The bridge, against the real package."""

import random

import numpy as np
import pyspiel
import pytest
from open_spiel.python.algorithms.evaluate_bots import evaluate_bots

from merels import Engine, openspiel

GAME = pyspiel.load_game("nine_mens_morris")
GAMES = 1000
LAST_TURN = 200


def test_random_games_have_the_same_positions_moves_and_results() -> None:
    dice, ends = random.Random(1), set()
    for number in range(GAMES):
        state, game = GAME.new_initial_state(), openspiel.game(GAME.new_initial_state())
        while not state.is_terminal():
            assert openspiel.position(state) == game.position
            moves = game.legal_moves()
            assert state.legal_actions() == sorted({move.action for move in moves})
            move = dice.choice(moves)
            first, *capture = openspiel.actions(move)
            state.apply_action(first)
            if capture:
                captures = [openspiel.actions(it)[1] for it in moves if it.action == first]
                assert state.legal_actions() == sorted(captures)
                state.apply_action(*capture)
            game.push(move)
        assert openspiel.position(state) == game.position
        assert state.returns()[0] == {"white": 1, "black": -1, None: 0}[game.winner]
        assert game.winner or len(game.moves) == LAST_TURN
        assert number % 20 or openspiel.game(state) == game
        ends.add(game.winner)
    assert ends == {"white", "black", None}


def random_ending(engine: Engine, dice: random.Random) -> pyspiel.State:
    """A live state of a random game, as soon as the tables reach it."""
    while True:
        state = GAME.new_initial_state()
        while not state.is_terminal():
            player = state.current_player()
            state.apply_action(action := dice.choice(state.legal_actions()))
            has_captured = action < 24 and state.current_player() != player
            if has_captured and len(state.history()) > 24 and not state.is_terminal():
                position = openspiel.position(state)
                if position.phase != "placing" and engine.solves(position):
                    return state


def test_the_bot_gets_at_least_the_exact_value(standard: Engine) -> None:
    dice, bot, wins = random.Random(2), openspiel.Bot(standard), 0
    for number in range(GAMES):
        state, own = random_ending(standard, dice), number % 2
        value, turn = standard.value(openspiel.position(state)), len(openspiel.game(state).moves)
        promised = value.sign if state.current_player() == own else -value.sign
        bots = [bot, pyspiel.make_uniform_random_bot(1 - own, number)][:: -1 if own else 1]
        result = pyspiel.evaluate_bots(state, bots, number)[own]
        if promised == 1 and turn + (value.plies or 0) <= LAST_TURN:
            assert result == 1
            assert len(openspiel.game(state).moves) <= turn + (value.plies or 0)
            wins += 1
        assert result >= min(promised, 0)
    assert wins > 0


def test_the_bot_plays_in_pythons_loop_too(standard: Engine) -> None:
    dice, bot = random.Random(3), openspiel.Bot(standard)
    state = random_ending(standard, dice)
    value, player = standard.value(openspiel.position(state)), state.current_player()
    assert evaluate_bots(state, [bot, bot], np.random.default_rng(0))[player] == value.sign


def test_what_is_no_position_is_refused(five: Engine) -> None:
    state = GAME.new_initial_state()
    for action in [0, 3, 1, 4, 2]:
        state.apply_action(action)
    with pytest.raises(ValueError, match="capture"):
        openspiel.position(state)
    with pytest.raises(ValueError, match="tic_tac_toe"):
        openspiel.position(pyspiel.load_game("tic_tac_toe").new_initial_state())
    with pytest.raises(ValueError, match="plays standard"):
        openspiel.Bot(five)
