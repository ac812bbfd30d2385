"""The types of arguments, and checks of what callers pass."""

import operator
from collections.abc import Container, Iterable
from typing import Literal, NamedTuple, SupportsIndex, TypeVar

Side = Literal["white", "black"]
Phase = Literal["placing", "moving", "ending"]
Outcome = Literal["win", "draw", "loss"]
Result = Literal["1-0", "0-1", "1/2-1/2", "*"]
Verdict = Literal["best", "good", "inaccuracy", "blunder"]

PHASES: tuple[Phase, ...] = ("placing", "moving", "ending")
OUTCOMES: tuple[Outcome, ...] = ("win", "draw", "loss")

_Word = TypeVar("_Word", bound=str)


class Limits(NamedTuple):
    """The bounds of a search. Unlike `time`, `search_time` lets an exact answer take longer."""

    time: float | None = None
    search_time: float | None = None
    depth: int | None = None
    nodes: int | None = None


class Filter(NamedTuple):
    """What a sample may hold."""

    phases: list[Phase]
    men: tuple[list[int], list[int]] | None
    outcomes: list[Outcome]
    plies: list[int] | None


def some_of(name: str, given: str | Iterable[str], known: tuple[_Word, ...]) -> list[_Word]:
    """One known word or several, in their usual order."""
    words = [given] if isinstance(given, str) else list(given)
    if not words or any(word not in known for word in words):
        raise ValueError(f"{name} must be one or more of {', '.join(known)}, not {given!r}")
    return [word for word in known if word in words]


def whole(name: str, given: SupportsIndex, least: int = 0, most: int = 2**64 - 1) -> int:
    """A whole number within its bounds."""
    try:
        number = operator.index(given)
    except TypeError:
        raise TypeError(f"{name} must be a whole number, not {given!r}") from None
    if not least <= number <= most:
        raise ValueError(f"{name} must be from {least} to {most}, not {number}")
    return number


def whole_or_none(
    name: str, given: SupportsIndex | None, least: int, most: int = 2**64 - 1
) -> int | None:
    """The same for an argument that may be left out."""
    return None if given is None else whole(name, given, least, most)


def counts(name: str, given: SupportsIndex | Container[int], most: int) -> list[int]:
    """One number, or those of a range or another container that do not exceed `most`."""
    if isinstance(given, Container):
        return [number for number in range(most + 1) if number in given]
    return [whole(name, given, 0, most)]


def limits(time: float | None, depth: int | None, nodes: int | None, usual: float) -> Limits:
    """The caller's bounds or, with none, the usual seconds of search."""
    if time is None and depth is None and nodes is None:
        return Limits(search_time=usual)
    return Limits(
        time=None if time is None else seconds(time),
        depth=whole_or_none("depth", depth, 1, 100),
        nodes=whole_or_none("nodes", nodes, 1),
    )


def seconds(time: float) -> float:
    """A time that a clock can count."""
    if not 0 < time <= 1e9:
        raise ValueError(f"time must be a number of seconds above 0 and up to 1e9, not {time}")
    return time
