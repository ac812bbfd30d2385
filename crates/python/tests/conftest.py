"""Tables that take moments to build, and games to ask about."""

import random
from collections.abc import Iterator

import pytest

import merels


@pytest.fixture(scope="session")
def standard(tmp_path_factory: pytest.TempPathFactory) -> merels.Engine:
    """The endings of `standard` with up to five men a side."""
    engine = merels.Engine("standard", db=tmp_path_factory.mktemp("tables"))
    engine.build(up_to=5, progress=False)
    return engine


@pytest.fixture(scope="session")
def five(standard: merels.Engine) -> merels.Engine:
    """A whole game."""
    engine = merels.Engine("five", db=standard.db)
    engine.build(progress=False)
    return engine


@pytest.fixture(scope="session", params=["five", "five --no-return"])
def whole(request: pytest.FixtureRequest, five: merels.Engine) -> merels.Engine:
    """A whole game, with and without barred moves."""
    engine = merels.Engine(request.param, db=five.db)
    engine.build(progress=False)
    return engine


def random_games(rules: merels.Rules | str, count: int) -> Iterator[merels.Game]:
    dice = random.Random(1)
    for _ in range(count):
        game = merels.Game(rules=rules)
        while not game.is_over() and len(game.moves) < 100:
            game.push(dice.choice(game.legal_moves()))
        yield game


def random_positions(rules: merels.Rules | str, games: int) -> list[merels.Position]:
    return [position for game in random_games(rules, games) for position in game.positions]
