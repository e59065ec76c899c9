"""The interview: which work to ask about next, and when to stop."""

from typing import TYPE_CHECKING, Any, cast

from enfilade.guide.core import Core
from enfilade.guide.touring import TASTE
from enfilade.query import checked
from enfilade.tours.interview_shapes import InterviewRequest, Step

if TYPE_CHECKING:
    from enfilade.tours.taste import Taste


class Interviewing(Core):
    def interview(self, **keys: Any) -> Step:
        """The next question, given all that has been said. The keys are those of `InterviewRequest`.

        >>> guide.interview(answers=[{"presentation": "p1", "rating": 5}]).question.title  # doctest: +SKIP
        """
        return self.next_question(checked(keys, InterviewRequest))

    def next_question(self, request: InterviewRequest) -> Step:
        from enfilade.tours.interview import step

        edition = self.edition
        return step(edition.museum, cast("Taste", edition.scorer(TASTE)), request)
