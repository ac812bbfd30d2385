"""What analyses and reviews have found."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from merels._arguments import Side, Verdict
from merels._native import Move, Record, Value

if TYPE_CHECKING:
    from merels._native import _Line


@dataclass(frozen=True)
class Score:
    """A proof or an estimate, for the side to move. It has a `value` or an `estimate`, not both."""

    value: Value | None
    plies_exact: bool
    """Whether the value's plies are the true distance, and not just an upper bound."""
    estimate: float | None
    """The men that the side is thought to be ahead."""
    _text: str = field(repr=False)

    def __str__(self) -> str:
        return self._text


@dataclass(frozen=True)
class Line:
    """A move, what it brings the side that plays it, and the play expected from it on."""

    move: Move
    score: Score
    moves: list[Move]

    def __str__(self) -> str:
        return f"{self.score}: {' '.join(map(str, self.moves))}"


def line_of(fields: _Line) -> Line:
    score, moves = fields
    return Line(moves[0], Score(*score), moves)


@dataclass(frozen=True)
class Analysis:
    """The score of a position and its best moves, the best first. A finished game has none."""

    score: Score
    lines: list[Line]
    depth: int
    """The last depth that a search finished; 0 if none was needed."""
    nodes: int

    @property
    def best(self) -> Move | None:
        """The move to play, unless the game is over."""
        return self.lines[0].move if self.lines else None

    def __str__(self) -> str:
        return "\n".join(map(str, self.lines)) or str(self.score)


@dataclass(frozen=True)
class MoveReview:
    """One move of a game, held against the best one."""

    side: Side
    verdict: Verdict
    exact: bool
    """Whether the verdict rests on proved outcomes alone."""
    played: Line
    best: Line


@dataclass(frozen=True)
class Review:
    """A verdict on each move of a game. `str(review)` is PGN."""

    moves: list[MoveReview]
    annotated: Record
    """The record with the verdicts as comments, and the better lines as variations."""

    def __str__(self) -> str:
        return str(self.annotated)
