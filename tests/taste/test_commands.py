import json

import pytest

from enfilade.tours.adaptive import visited
from enfilade.tours.shapes import TourRequest
from enfilade_cypher.errors import EnfiladeError


def test_the_terminal_asks_what_python_asks_and_plans_from_the_answers(sample_guide, cli):
    answers = []
    for rating in (5, None):
        answers.append(
            {"presentation": sample_guide.interview(answers=answers).question.id, "rating": rating}
        )
    result = cli("interview", "--format", "json", input="9\n5\ns\nq\n")
    assert all(f"[{answer['presentation']}]" in result.stderr for answer in answers)
    stops = [stop["id"] for stop in json.loads(result.stdout)["stops"]]
    assert stops == [stop.id for stop in sample_guide.tour(answers=answers).stops]
    assert answers[0]["presentation"] in stops


def test_the_end_of_the_input_still_gives_a_tour(sample_guide, cli):
    assert len(json.loads(cli("interview", "--stops", 3, "--format", "json", input="").stdout)["stops"]) == 3


def test_a_mistake_is_found_before_any_question(sample_guide, cli):
    result = cli("interview", "--start", "nowhere")
    assert result.exit_code == 1 and "nowhere" in result.stderr and "Question" not in result.stderr
    with pytest.raises(EnfiladeError, match="cost"):
        sample_guide.interview(cost=-1)


def test_the_adaptive_tour_follows_ratings_and_drops_a_declined_stop(sample_guide, cli):
    def walk(replies):
        result = cli("interview", "--adaptive", "--stops", 4, "--format", "json", input=replies)
        return [stop["id"] for stop in json.loads(result.stdout)["stops"]]

    loved, hated, declined = walk("5\n" * 4), walk("1\n" * 4), walk("n\n" + "s\n" * 4)
    assert len(set(loved)) == len(set(hated)) == len(set(declined)) == 4
    assert loved[0] == hated[0] and loved != hated and loved[0] not in declined


def test_an_adaptive_tour_ends_on_time_at_its_end_with_what_it_had_to_include(sample_guide):
    request = TourRequest(minutes=20, start="entrance", end="entrance", include=["p7"], explore=True)
    while (rest := sample_guide.plan_tour(request)).stops:
        request = visited(request, rest.stops[0], 1 + len(request.done) % 5)
    assert 10 < request.spent + rest.minutes <= 20 + 1e-4
    assert "p7" in request.done and len(set(request.done)) == len(request.done)
    assert rest.path[-1] == "entrance"
