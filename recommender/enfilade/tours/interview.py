"""The offline setting of Pechenizkiy and Calders: ask what is worth most to the tour, while it is worth its cost.

A question's gain is its value of information: how much better the tour planned after the answer is expected
to be than the tour that would be planned now.
"""

import numpy as np

from enfilade.museum import Museum
from enfilade.query import Query, Request, View, resolve
from enfilade.tours.coverage import SLIGHT, covered
from enfilade.tours.foresight import Foresight
from enfilade.tours.interview_shapes import MOST_QUESTIONS, InterviewRequest, Question, Step
from enfilade.tours.taste import Taste

#: By default the nth question costs n times this share of what the first one gains a stranger.
PATIENCE = 0.11
#: Questions for which tours are planned in full, after a rough look at all.
FINALISTS = 30


def step(museum: Museum, taste: Taste, request: InterviewRequest) -> Step:
    """What to ask next. An answer with no rating is a skip."""
    answers: list[View | str] = [answer for answer in request.answers if answer.rating]
    seen = resolve(museum, Request(views=request.views, visitor=request.visitor)).works
    query = resolve(
        museum, Request(views=answers + request.views, visitor=request.visitor, themes=request.themes)
    )
    asked = set(map(museum.works.find, [*request.skipped, *(view.presentation for view in request.answers)]))
    offered = museum.availability().offered
    eligible = offered.copy()
    eligible[seen] = False
    work, gain, quality = best_question(taste, query, request.stops, eligible, offered, sorted(asked))

    first, rise = request.cost, request.rise or 0.0
    if first is None:
        first = usual_cost(taste, request.stops, offered)
        rise = first if request.rise is None else rise
    cost, benefit = first + rise * len(asked), quality - total_cost(len(asked), first, rise)
    done = gain <= cost + SLIGHT or len(asked) >= MOST_QUESTIONS
    question = None if done else Question(museum.works.ids[work], museum.works.names[work])
    return Step(done, question, gain, cost, len(asked), quality, benefit)


def total_cost(questions: int, first: float, rise: float) -> float:
    """
    >>> total_cost(3, 1, 0), total_cost(3, 1, 1)
    (3.0, 6.0)
    """
    return questions * first + rise * questions * (questions - 1) / 2


def usual_cost(taste: Taste, stops: int, offered: np.ndarray) -> float:
    """Quality has no natural unit, so the default cost is measured by what is at stake in this museum."""
    key = stops, hash(offered.tobytes())
    if key not in taste.stakes:
        taste.stakes[key] = best_question(taste, Query(), stops, offered, offered, [])[1]
    return PATIENCE * taste.stakes[key]


def best_question(
    taste: Taste, query: Query, stops: int, eligible: np.ndarray, askable: np.ndarray, asked: list[int]
) -> tuple[int, float, float]:
    """The work to ask about, its gain, and the quality expected now. With nothing to ask, the gain is zero."""
    belief = taste.belief(query)
    foresight = Foresight(taste, belief, stops, eligible)
    open = askable & (belief.spread > 0)
    open[asked] = False
    questions = taste.questions[open[taste.questions]]
    if not len(questions) or not foresight.stops:
        return -1, 0.0, foresight.quality
    # Someone who could not rate a work is less likely to rate one like it.
    chance = 1 - covered(taste.similarity, [work for work in asked if belief.spread[work] > 0])[questions]
    shifts = taste.shifts(belief, questions, foresight.works)
    finalists = np.argsort(-chance * foresight.rough_gains(shifts), kind="stable")[:FINALISTS]
    gains = chance[finalists] * foresight.gains(shifts[finalists])
    return int(questions[finalists[gains.argmax()]]), float(gains.max()), foresight.quality
