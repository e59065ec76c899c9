import math
import re
from collections import defaultdict

import numpy as np
from bs4 import BeautifulSoup
from hypothesis import given
from hypothesis import strategies as st

from enfilade.curation.attendance import Attendance
from enfilade.curation.gaps import gaps
from enfilade.curation.report import report
from enfilade.curation.traffic import traffic
from enfilade.pages import Section
from tests.curation.conftest import ODD
from tests.support.browser import violations
from tests.support.museums import make_museum

WORKS = [{"id": f"w{n}", "position": "abc"[n // 2]} for n in range(6)]


def everything(museum):
    return Attendance(museum, -math.inf, math.inf)


def table(html, title):
    heading = BeautifulSoup(html, "html.parser").find("h2", string=title)
    return [[cell.text for cell in row("td")] for row in heading.parent.select("tbody tr")]


@given(st.lists(st.lists(st.integers(0, 5), max_size=8), max_size=25))
def test_traffic_counts_each_visitor_once_and_no_group_under_five(visits):
    views = [
        (f"v{v}", f"w{work}", 3, 60 * n) for v, visit in enumerate(visits) for n, work in enumerate(visit)
    ]
    there, moved = defaultdict(set), defaultdict(set)
    for visitor, visit in enumerate(visits):
        for n, work in enumerate(visit):
            there[work // 2].add(visitor)
            if n and visit[n - 1] // 2 != work // 2:
                moved[visit[n - 1] // 2, work // 2].add(visitor)
    museum = make_museum(WORKS, views)
    found = traffic(museum)
    assert found.visitors.tolist() == [len(there[n]) * (len(there[n]) >= 5) for n in range(3)]
    assert set(found.flows) == {(*way, len(who)) for way, who in moved.items() if len(who) >= 5}
    assert sum(everything(museum).findings.values()).tolist() == [1] * 6


def test_views_before_a_move_and_on_another_day_are_no_traffic():
    works = [*WORKS[:2], WORKS[2] | {"_moved": "1970-01-01T01:00:00"}, *WORKS[3:]]
    visit = ("w0", 0), ("w2", 60), ("w1", 120), ("w4", 90_000)
    found = traffic(make_museum(works, [(f"v{v}", work, 3, time) for v in range(5) for work, time in visit]))
    assert (found.visitors.tolist(), found.flows) == ([5, 0, 5], [])


def test_a_gem_is_liked_and_seldom_seen_and_a_survey_is_not_a_visit():
    views = [(f"v{v}", work, 5 if v < 6 else 2, 60) for v in range(20) for work in ("w0", "w1")]
    came = everything(make_museum(WORKS, views + [(f"survey{v}", "w4", 5) for v in range(6)]))
    assert (len(came.visitors), came.gems.tolist(), came.seen[4]) == (20, [4], 0)


def test_four_visitors_are_described_nowhere():
    museum = make_museum(WORKS, [(f"v{v}", f"w{w}", 5, 60 * w) for v in range(4) for w in range(6)])
    html = report(everything(museum), 3, [], Section("Spread"), {})
    assert [value for _, value in table(html, "How many came")] == ["fewer than five"] * 2
    assert "<svg" not in html and "The most seen" not in html and "Not seen" not in html


def test_a_small_group_cannot_be_had_by_subtraction():
    museum = make_museum(WORKS, [(f"v{v}", "w0", 5 if v else None) for v in range(9)])
    figures = dict(table(report(everything(museum), 7, [], Section("Spread"), {}), "How many came"))
    assert (
        figures["Visitors who took up the live guide"]
        == figures["Visitors who viewed and rated"]
        == "nearly all"
    )


def test_names_stay_text_in_tables_plots_and_plans():
    works = [work | {"title": ODD} for work in WORKS]
    rooms = [{"id": id, "name": ODD + id, "x": 10 * n, "y": 0} for n, id in enumerate("abc")]
    views = [(f"v{v}", f"w{w}", 5, 60 * w) for v in range(5) for w in range(5)]
    museum = make_museum(works, views, positions=rooms, settings={"name": ODD})
    html = report(everything(museum), 0, [], Section("Spread"), {})
    assert table(html, "The most seen")[0][0] == ODD
    assert 'class="flow"' in html and "<svg onload" not in html


def test_gaps_count_only_works_on_view():
    whole = {"text": "t", "themes": ["T"], "label": "1", "image": "i.png", "position": "a"}
    works = [whole | {"id": "w0"}, whole | {"id": "w1", "text": ""}, {"id": "stored"}]
    museum = make_museum(works, similar_to=[("w0", "w1")])
    found = gaps(museum, np.array([False, True, True]))
    assert [(row["Gap"], row["Such as"]) for row in found] == [
        ("Positions with no coordinates", "a"),
        ("Works with no text", "w1"),
    ]


def test_a_range_of_dates_includes_both_days_and_leaves_out_staff(small, cli, cypher, tmp_path):
    cypher(
        "MATCH (w:Presentation {id: 'ladle'}) UNWIND range(1, 6) AS n WITH w, n, datetime('2026-03-03') AS t "
        "CREATE (:Visitor {id: 's' + n, _staff: true, _token: 's' + n, _created: t})-[:VIEWED {time: t}]->(w)"
    )
    file = tmp_path / "report.html"
    assert cli("report", file, "--from", "2026-03-02", "--until", "2026-03-06").exit_code == 0
    html = file.read_text()
    assert "from 2 March 2026 until 6 March 2026" in html
    assert [value for _, value in table(html, "How many came")] == ["5", "0", "5", "2", "10"]
    assert [count for _, count in table(html, "What visitors see and miss")] == ["2", "0", "2", "2"]
    assert [row[1] for row in table(html, "Walked past")] == ["hull", "ladle"]
    assert table(html, "The commonest moves") == [["The Quay", "The Kitchen", "5"]]
    assert "ends before" in cli("report", file, "--from", "2026-03-02", "--until", "2026-03-01").stderr
    assert file.read_text() == html


def test_only_experiments_of_the_period_say_whether_the_guide_helped(small):
    small.create_experiment("spring", {"plain": "none", "personal": "default"})
    ((name, _, stopped, verdict),) = table(small.report(), "Did the guide help?")
    assert (name, stopped) == ("spring", "running") and verdict.startswith("Too early")
    assert "no experiment ran" in small.report(until="2020-01-01")


def test_the_page_is_whole_accessible_and_calls_nobody(sample_guide, new_page):
    html, page, requests = sample_guide.report(), new_page(bypass_csp=True), []
    page.on("request", lambda request: requests.append(request.url))
    page.set_content(html)
    assert "287 visitors were recorded" in html and page.locator("svg .traffic").count() == 2
    guide, lottery, _ = (int(row[2][:-1]) for row in table(html, "How evenly suggestions spread"))
    assert 10 < lottery < guide
    assert not re.search(r"\bv\d+\b", page.inner_text("main"))
    assert violations(page) == requests == []


def test_a_real_collection_with_no_visits_or_coordinates_still_gets_advice(guide, datasets):
    guide.load(next((datasets / "walters").glob("*.csv")), yes=True)
    html = guide.report()
    assert "Not seen" not in html and "imagined visitors" in html
    assert table(html, "Gaps in the catalogue")[0][0] == "Positions with no coordinates"
    assert len(table(html, "Where visitors go")) == 12
