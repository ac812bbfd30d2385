"""The exam, on agents whose marks are known."""

import random

import pytest

from merels import Engine, Tally, examine


def test_a_perfect_agent_makes_no_mistake(five: Engine) -> None:
    report = examine(lambda position: next(iter(five.move_values(position))), five, count=50)
    assert {phase: (it.kept, it.positions) for phase, it in report.phases.items()} == {
        "placing": (50, 50),
        "moving": (50, 50),
        "ending": (50, 50),
    }
    assert (report.mistakes, report.overall.rate) == ([], 1)


def test_the_worst_agent_makes_every_mistake_and_the_worst_come_first(five: Engine) -> None:
    report = examine(lambda position: str(list(five.move_values(position))[-1]), five, count=50)
    assert (report.overall.kept, len(report.mistakes)) == (0, 150)
    falls = [it.best_value.sign - it.value.sign for it in report.mistakes]
    assert (falls, set(falls)) == (sorted(falls, reverse=True), {1, 2})
    assert str(report.mistakes[0].position) in str(report)


def test_a_random_agent_scores_by_chance(standard: Engine) -> None:
    dice = random.Random(1)
    report = examine(lambda position: dice.choice(position.legal_moves()), standard, count=300)
    assert list(report.phases) == ["moving", "ending"]
    low, high = report.overall.interval
    assert low < report.overall.chance < high < 1


def test_given_positions_count_only_if_a_move_can_spoil_them(standard: Engine) -> None:
    won, lost = "a1,d1,g4/a7,b4,d7 w 0 0", "a1,d1/a7,b4,d7 w 0 0"
    assert examine(lambda _: "G4-g1xa7", standard, [won, lost]).overall.positions == 1
    with pytest.raises(ValueError, match="no position"):
        examine(lambda _: "a1-a4", standard, [lost])
    with pytest.raises(ValueError, match=f"the agent chose 'a1-d1' in {won}"):
        examine(lambda _: "a1-d1", standard, [won])


def test_the_interval_is_wilsons() -> None:
    assert Tally(8, 10, 0).interval == pytest.approx((0.4902, 0.9433), abs=1e-4)
    assert Tally(0, 10, 0).interval == pytest.approx((0, 0.2775), abs=1e-4)
