"""Exact values, analysis and training labels for Nine Men's Morris and its family.

>>> import merels
>>> merels.Engine("standard").value("a1,g1/a7,d2 w 7 7")
Value('win', 75)

NumPy is loaded only with the first array, and OpenSpiel only by `merels.openspiel`.
"""

from merels._native import (
    VERSION,
    Game,
    MissingTableError,
    Move,
    Position,
    Record,
    Rules,
    TableError,
    UnsolvedError,
    Value,
)
from merels.answers import Analysis, Line, MoveReview, Review, Score
from merels.engine import Engine
from merels.exam import Mistake, Report, Tally, examine
from merels.records import parse_record, parse_records, read_records

__version__ = VERSION
__all__ = [
    "Analysis",
    "Engine",
    "Game",
    "Line",
    "MissingTableError",
    "Mistake",
    "Move",
    "MoveReview",
    "Position",
    "Record",
    "Report",
    "Review",
    "Rules",
    "Score",
    "TableError",
    "Tally",
    "UnsolvedError",
    "Value",
    "examine",
    "parse_record",
    "parse_records",
    "read_records",
]
