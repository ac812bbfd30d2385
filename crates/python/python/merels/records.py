"""Reading game records: PGN, other programs' exports, or a pasted list of moves."""

from collections.abc import Iterator
from itertools import islice
from os import PathLike
from pathlib import Path

from merels._native import Reader, Record, Rules


def read_records(path: str | PathLike[str], rules: Rules | str = "merels") -> Iterator[Record]:
    """The games of a file, in order. `rules` serves those that name none.

    A bad game raises a `ValueError` that names its line, and `next` then goes on after it.
    """
    return Reader(Path(path).read_bytes(), rules)


def parse_records(text: str, rules: Rules | str = "merels") -> Iterator[Record]:
    """The same for a text."""
    return Reader(str.encode(text), rules)


def parse_record(text: str, rules: Rules | str = "merels") -> Record:
    """The one game in a text."""
    records = list(islice(parse_records(text, rules), 2))
    if len(records) != 1:
        raise ValueError(f"the text holds {'several games' if records else 'no game'}")
    return records[0]
