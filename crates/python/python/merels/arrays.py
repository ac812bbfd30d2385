"""Positions, actions and labels as NumPy arrays."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from merels._arguments import Filter
from merels._native import NativeEngine, Position, Rows, Rules

Batch = NDArray[np.int8]
"""One row a position. `Encoding` describes the columns."""
Positions = NDArray[np.integer[Any]] | Iterable[Position | str]
"""A batch, or whatever one can be made of."""

# The native code gets a large batch in parts, whose copies and answers stay in the cache.
_ROWS_A_PART = 1 << 15
_ROWS_A_PART_OF_MOVES = 1 << 10


class Values(NamedTuple):
    """For the side to move: 1, 0 or -1, and the plies to the end, which are 0 for a draw."""

    outcomes: NDArray[np.int8]
    plies: NDArray[np.int16]


class MoveValues(NamedTuple):
    """The same for each move, for the side that plays it. Both are 0 where it is not legal."""

    outcomes: NDArray[np.int8]
    plies: NDArray[np.int16]
    legal: NDArray[np.bool_]

    def keeps(self) -> NDArray[np.bool_]:
        """The legal moves with the best outcome of their row: a policy's target."""
        best = self.outcomes.max(axis=1, where=self.legal, initial=-1, keepdims=True)
        keeps: NDArray[np.bool_] = self.legal & (self.outcomes == best)
        return keeps


class Sample(NamedTuple):
    """Positions with their values."""

    batch: Batch
    outcomes: NDArray[np.int8]
    plies: NDArray[np.int16]


class Encoding:
    """How the positions and moves of some rules become numbers. It needs no tables.

    The `n` points are numbered row by row from the top left, as `rules.points` lists them. A row
    has a cell for each: 1 for the side to move, -1 for the other, or 0. Then come the hands of
    those two sides, and the turn: 0 for White, 1 for Black. Under `--no-return` each of the two
    then has the source and target of its barred move, or -1 twice.

    Action `t` places a man on point `t`, and action `n + n * s + t` moves one from `s` to `t`.
    A capture is chosen apart, by its point.
    """

    def __init__(self, rules: Rules | str = "merels") -> None:
        self.rules = Rules(rules)
        self._rows = Rows(self.rules)
        self._points = n = len(self.rules.points)
        self.width: int = self._rows.width
        """The columns of a batch."""
        self.actions: int = self._rows.actions
        """The number of actions."""
        self.point_images: NDArray[np.intp] = np.array(self.rules.symmetries, np.intp)
        """For each symmetry, the identity first, the point that each point goes to."""
        slides = n + n * self.point_images[:, :, None] + self.point_images[:, None, :]
        self.action_images: NDArray[np.intp] = np.hstack(
            [self.point_images, slides.reshape(-1, n * n)]
        )
        """The same for each action."""

    def __reduce__(self) -> tuple[type["Encoding"], tuple[Rules]]:
        return Encoding, (self.rules,)

    def batch(self, positions: Positions) -> Batch:
        """Positions or their texts as an array. An array of whole numbers is taken as rows."""
        if isinstance(positions, str | Position):
            raise TypeError("a batch is made of many positions: put this one in a list")
        if not isinstance(positions, np.ndarray) or positions.dtype.kind in "OUT":
            return self._from_bytes(self._rows.encode(positions))
        if positions.dtype.kind not in "iu":
            raise TypeError(f"a batch holds whole numbers, not {positions.dtype}")
        if positions.ndim != 2 or positions.shape[1] != self.width:
            raise ValueError(
                f"a batch of {self.rules} has the shape (n, {self.width}), not {positions.shape}"
            )
        if positions.dtype != np.int8 and ((positions < -1) | (positions > 127)).any():
            raise ValueError("the batch holds a number that no position has")
        return positions.astype(np.int8, copy=False)

    def positions(self, batch: Positions) -> list[Position]:
        """The position in each row."""
        parts = _parts(self.batch(batch), _ROWS_A_PART)
        return [position for part in parts for position in self._rows.decode(*part)]

    def legal(self, batch: Positions) -> NDArray[np.bool_]:
        """For each position and action, whether it is legal."""
        batch = self.batch(batch)
        legal = np.empty((len(batch), self.actions), np.bool_)
        _fill([legal], batch, _ROWS_A_PART, lambda part: [self._rows.legal(*part)])
        return legal

    def planes(self, batch: Positions) -> NDArray[np.float32]:
        """A network's input, of the shape `(positions, planes, ranks, files)`, the top rank first.

        The planes are the men of the side to move, the other's, the empty points, and those two
        sides' hands as shares of a full hand. Under `--no-return` four more mark the source and
        target of each one's barred move.
        """
        batch, n = self._checked(batch), self._points
        files = np.array([ord(name[0]) - ord("a") for name in self.rules.points])
        size = files.max() + 1
        ranks = np.array([size - int(name[1]) for name in self.rules.points])
        marks = [batch[:, :n] == cell for cell in (1, -1, 0)]
        bars = [end[:, None] == np.arange(n) for end in batch[:, n + 3 :].T]
        planes = np.zeros((len(batch), 5 + len(bars), size, size), np.float32)
        planes[:, 3:5] = batch[:, n : n + 2, None, None] / np.float32(self.rules.men)
        for plane, marked in [*enumerate(marks), *enumerate(bars, 5)]:
            planes[:, plane, ranks, files] = marked
        return planes

    def mirror(self, batch: Positions, symmetry: ArrayLike) -> Batch:
        """The positions' images, which have the same values.

        `symmetry` is the number of one for all rows, or an array with one for each.
        """
        batch, n = self._checked(batch), self._points
        images = self.point_images[self._symmetries(symmetry, len(batch))]
        mirrored = batch.copy()
        np.put_along_axis(mirrored[:, :n], images, batch[:, :n], axis=1)
        bars = batch[:, n + 3 :]
        mirrored[:, n + 3 :] = np.where(bars < 0, bars, np.take_along_axis(images, bars, axis=1))
        return mirrored

    def mirror_labels(self, labels: NDArray[Any], symmetry: ArrayLike) -> NDArray[Any]:
        """The same for an array with a column for each action, or for each point."""
        labels = np.asarray(labels)
        by_width = {(self.actions,): self.action_images, (self._points,): self.point_images}
        if labels.shape[1:] not in by_width:
            raise ValueError(
                f"labels have the shape (n, {self.actions}) or (n, {self._points}), "
                f"not {labels.shape}"
            )
        symmetries, mirrored = self._symmetries(symmetry, len(labels)), np.empty_like(labels)
        for number, sources in enumerate(by_width[labels.shape[1:]].argsort(axis=1)):
            mirrored[symmetries == number] = labels[symmetries == number][:, sources]
        return mirrored

    def _from_bytes(self, rows: bytes) -> Batch:
        return np.frombuffer(rows, np.int8).reshape(-1, self.width).copy()

    def _checked(self, positions: Positions) -> Batch:
        """A batch, each row of which is known to be a position."""
        batch = self.batch(positions)
        for part in _parts(batch, _ROWS_A_PART):
            self._rows.check(*part)
        return batch

    def _symmetries(self, symmetry: ArrayLike, rows: int) -> NDArray[np.intp]:
        return _one_a_row("symmetry", symmetry, rows, len(self.point_images))


def _one_a_row(name: str, given: ArrayLike, rows: int, end: int) -> NDArray[np.intp]:
    numbers = np.asarray(given)
    is_whole = numbers.dtype.kind in "iu" or numbers.size == 0
    if (
        not is_whole
        or numbers.shape not in [(), (rows,)]
        or ((numbers < 0) | (numbers >= end)).any()
    ):
        raise ValueError(f"{name} must be a number from 0 to {end - 1}, or one for each row")
    return np.broadcast_to(numbers.astype(np.intp), rows)


def _parts(batch: Batch, rows: int) -> Iterator[tuple[bytes, int]]:
    return ((batch[first : first + rows].tobytes(), first) for first in range(0, len(batch), rows))


def _fill(
    arrays: Iterable[NDArray[Any]],
    batch: Batch,
    rows: int,
    answer: Callable[[tuple[bytes, int]], Iterable[bytes]],
) -> None:
    """Fills some arrays with the answers for a batch, so many rows at a time."""
    for part in _parts(batch, rows):
        for array, data in zip(arrays, answer(part), strict=True):
            array[part[1] : part[1] + rows].reshape(-1)[:] = np.frombuffer(data, array.dtype)


class _Labeller:
    """The side of `Engine` that needs NumPy."""

    def __init__(self, native: NativeEngine, encoding: Encoding) -> None:
        self.native, self.encoding, self.rows = native, encoding, encoding._rows

    def values(self, positions: Positions) -> Values:
        batch = self.encoding.batch(positions)
        values = Values(np.empty(len(batch), np.int8), np.empty(len(batch), np.int16))
        rows = _ROWS_A_PART * self.native.threads
        _fill(values, batch, rows, lambda part: self.native.values(self.rows, part))
        return values

    def action_values(self, positions: Positions) -> MoveValues:
        batch, answer = self.encoding.batch(positions), self.native.action_values
        return self._move_values(batch, self.encoding.actions, lambda part: answer(self.rows, part))

    def capture_values(self, positions: Positions, actions: ArrayLike) -> MoveValues:
        batch = self.encoding.batch(positions)
        chosen = _one_a_row("actions", actions, len(batch), self.encoding.actions)

        def answer(part: tuple[bytes, int]) -> Iterable[bytes]:
            own = chosen[part[1] :][: len(part[0]) // self.encoding.width]
            return self.native.capture_values(self.rows, part, own.tolist())

        return self._move_values(batch, self.encoding._points, answer)

    def sample(self, count: int, seed: int, wanted: Filter) -> Sample:
        rows, (outcomes, plies) = self.native.sample(self.rows, count, seed, wanted)
        return Sample(
            self.encoding._from_bytes(rows),
            np.frombuffer(outcomes, np.int8).copy(),
            np.frombuffer(plies, np.int16).copy(),
        )

    def _move_values(
        self, batch: Batch, columns: int, answer: Callable[[tuple[bytes, int]], Iterable[bytes]]
    ) -> MoveValues:
        shape = (len(batch), columns)
        values = MoveValues(
            np.empty(shape, np.int8), np.empty(shape, np.int16), np.empty(shape, bool)
        )
        _fill(values, batch, _ROWS_A_PART_OF_MOVES * self.native.threads, answer)
        return values
