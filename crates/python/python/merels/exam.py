"""How often an agent keeps the exact outcome."""

import math
import random
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice

from merels import _arguments as check
from merels._arguments import PHASES, Phase
from merels._native import MissingTableError, Move, Position, Value
from merels.engine import Engine

Agent = Callable[[Position], Move | str]

# The half-width of a 95% interval, in standard deviations.
_Z = 1.959964
# So many positions are tried for each question, before a phase makes do with fewer.
_TRIES_A_QUESTION = 50
_SAMPLE = 4096
_MISTAKES_SHOWN = 5


@dataclass(frozen=True)
class Tally:
    """How many of some positions an agent got right."""

    kept: int
    positions: int
    chance: float
    """The rate that a random choice of move would have."""

    @property
    def rate(self) -> float:
        """The share of the positions in which it kept the outcome."""
        return self.kept / self.positions

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's 95% interval for that rate, which is sound near 0 and 1 too."""
        spread = _Z * math.sqrt(self.kept * (1 - self.rate) + _Z**2 / 4)
        middle, total = self.kept + _Z**2 / 2, self.positions + _Z**2
        return max(0, (middle - spread) / total), min(1, (middle + spread) / total)


@dataclass(frozen=True)
class Mistake:
    """A move that spoilt the outcome, beside the best one. Values are for the side that moves."""

    position: Position
    played: Move
    value: Value
    best: Move
    best_value: Value

    def __str__(self) -> str:
        return (
            f"{self.position}: {self.played} is a {self.value}, "
            f"but {self.best} is a {self.best_value}"
        )


@dataclass(frozen=True)
class Report:
    """The result of `examine`. Print it for a table."""

    overall: Tally
    phases: dict[Phase, Tally]
    mistakes: list[Mistake]
    """All of them, the worst first: by the fall of the outcome, then by how near it was to see."""

    def __str__(self) -> str:
        lines = [f"{'phase':8}{'positions':>10}{'kept':>8}{'95% interval':>19}{'by chance':>11}"]
        for name, tally in [*self.phases.items(), ("all", self.overall)]:
            interval = "{:.1%} to {:.1%}".format(*tally.interval)
            lines.append(
                f"{name:8}{tally.positions:10}{tally.rate:8.1%}{interval:>19}{tally.chance:11.1%}"
            )
        if self.mistakes:
            lines += ["", "Worst mistakes:", *map(str, self.mistakes[:_MISTAKES_SHOWN])]
        return "\n".join(lines)

    __repr__ = __str__


@dataclass(frozen=True)
class _Question:
    position: Position
    values: dict[Move, Value]

    @property
    def best(self) -> tuple[Move, Value]:
        return next(iter(self.values.items()))

    @property
    def chance(self) -> float:
        return sum(it.sign == self.best[1].sign for it in self.values.values()) / len(self.values)

    def ask(self, agent: Agent) -> Mistake | None:
        answer = agent(self.position)
        try:
            self.position.play(answer)
        except (TypeError, ValueError) as cause:
            raise ValueError(f"the agent chose {answer!r} in {self.position}: {cause}") from None
        played = Move(str(answer), self.position.rules)
        if self.values[played].sign == self.best[1].sign:
            return None
        return Mistake(self.position, played, self.values[played], *self.best)


def examine(
    agent: Agent,
    engine: Engine,
    positions: Iterable[Position | str] | None = None,
    *,
    count: int = 1000,
    seed: int = 0,
    phase: Phase | Iterable[Phase] | None = None,
) -> Report:
    """Asks an agent for its move in many positions, and holds each against the exact values.

    Only positions in which some move spoils the outcome count. Unless they are given, up to `count`
    are drawn for each phase, the same for the same seed and tables: while placing from random play,
    and later as `Engine.sample` draws them. Unless `phase` names some, it takes the phases for
    which there are tables.
    """
    count, seed = check.whole("count", count, 1), check.whole("seed", seed)
    phases = PHASES if phase is None else check.some_of("phase", phase, PHASES)
    questions: list[_Question] = []
    if positions is not None:
        given = engine.encoding.positions(positions)
        questions += _questions(engine, (it for it in given if it.phase in phases))
    else:
        for name in _built(engine) if phase is None else phases:
            dice = random.Random(f"{name} {seed}")
            drawn = _placings(engine, dice) if name == "placing" else _samples(engine, name, dice)
            questions += islice(_questions(engine, islice(drawn, _TRIES_A_QUESTION * count)), count)
    if not questions:
        raise ValueError("there is no position here in which a move can spoil the outcome")

    answers = [(question, question.ask(agent)) for question in questions]
    by_phase = {name: [it for it in answers if it[0].position.phase == name] for name in PHASES}
    return Report(
        _tally(answers),
        {name: _tally(own) for name, own in by_phase.items() if own},
        sorted((mistake for _, mistake in answers if mistake), key=_mildness),
    )


def _tally(answers: list[tuple[_Question, Mistake | None]]) -> Tally:
    kept = sum(mistake is None for _, mistake in answers)
    return Tally(kept, len(answers), sum(it.chance for it, _ in answers) / len(answers))


def _mildness(mistake: Mistake) -> tuple[int, int]:
    nearest = min(it.plies for it in (mistake.value, mistake.best_value) if it.plies is not None)
    return mistake.value.sign - mistake.best_value.sign, nearest


def _questions(engine: Engine, positions: Iterable[Position]) -> Iterator[_Question]:
    questions = (_Question(position, engine.move_values(position)) for position in positions)
    return (question for question in questions if question.values and question.chance < 1)


def _built(engine: Engine) -> Iterator[Phase]:
    """The phases that have tables, and the last in any case, whose lack says what to build."""
    if engine.is_complete() and engine.solves(engine.position()):
        yield "placing"
    with suppress(MissingTableError):
        engine.sample(0, phase="moving")
        yield "moving"
    yield "ending"


def _samples(engine: Engine, phase: Phase, dice: random.Random) -> Iterator[Position]:
    while True:
        seed = dice.getrandbits(64)
        sample = engine.sample(_SAMPLE, seed=seed, phase=phase, outcome=("win", "draw"))
        yield from engine.encoding.positions(sample.batch)


def _placings(engine: Engine, dice: random.Random) -> Iterator[Position]:
    """One position of each random game, so that no two depend on each other."""
    while True:
        position = engine.position()
        for _ in range(dice.randrange(2 * engine.rules.men)):
            if moves := position.legal_moves():
                position = position.play(dice.choice(moves))
        yield position
