"""Requests that arrive together are scored together, which takes half the time. None waits for company."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass, field

from enfilade.guide import Guide
from enfilade.query import Answer, Request
from enfilade_cypher.errors import EnfiladeError

#: The most requests in a batch, which bounds how long the event loop is held.
MOST = 32


@dataclass
class Batch:
    requests: list[Request] = field(default_factory=list)
    answers: list[Answer] | None = None


class Gathering:
    def __init__(self, guide: Guide) -> None:
        self.guide, self._open = guide, Batch()

    async def answer(self, request: Request) -> Answer:
        batch, number = self._open, len(self._open.requests)
        batch.requests.append(request)
        if len(batch.requests) == MOST:
            self._open = Batch()
        await asyncio.sleep(0)  # the other requests of this turn of the loop join
        if batch is self._open:
            self._open = Batch()
        if batch.answers is None:
            batch.answers = []
            with suppress(EnfiladeError):  # then each is answered alone, and only the mistaken one refused
                batch.answers = self.guide.answer_many(batch.requests)
        return batch.answers[number] if batch.answers else self.guide.answer(request)
