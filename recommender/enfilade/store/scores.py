"""Writes visitors' recommendations back as RECOMMENDED edges."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import count

from enfilade.query import Answer
from enfilade_cypher.database import Database


def write_scores(database: Database, method: str, visitors: Sequence[str], answers: Sequence[Answer]) -> int:
    """Replace these visitors' lists in one transaction, and return how many edges that wrote."""
    works: dict[str, int] = defaultdict(count().__next__)
    reasons: dict[str | None, int] = defaultdict(count().__next__)
    lists = [
        [
            visitor,
            [works[item.id] for item in answer.items],
            [item.score for item in answer.items],
            [reasons[item.reason] for item in answer.items],
        ]
        for visitor, answer in zip(visitors, answers, strict=True)
    ]
    database.write("scores/replace", lists=lists, works=list(works), reasons=list(reasons), method=method)
    return sum(len(answer.items) for answer in answers)
