import csv
import json

import polars as pl
import pytest

from enfilade_loader.tables import Tables


def results(done):
    assert done.exit_code == 0, done.output
    return json.loads(done.stdout)["results"]


def test_evaluate_prints_each_format_and_leaves_the_graph_alone(sample_guide, cli, tmp_path):
    before, asked = (
        sample_guide.database.version(),
        ["evaluate", "--method", "visitor-graph", "--method", "random"],
    )
    rows = results(cli(*asked, "--format", "json"))
    assert [(row["method"], row["mode"]) for row in rows] == [
        (name, mode) for mode in ("general", "exhibit") for name in ("visitor-graph", "random")
    ]
    lines = csv.DictReader(cli(*asked, "--format", "csv").stdout.splitlines())
    assert [float(line["mrr"]) for line in lines] == [row["mrr"] for row in rows]
    done = cli(*asked, "--task", "next", "--sample", 300, "--report", tmp_path / "next.html")
    assert done.stdout.split()[:3] == ["method", "mode", "mrr"]
    assert "300 queries, a sample of" in done.stderr
    assert "Port Marlowe Museum (simulated)" in (tmp_path / "next.html").read_text()
    assert sample_guide.database.version() == before


@pytest.mark.parametrize(
    ("words", "said"),
    [
        ("evaluate --task nxet", "next"),
        ("evaluate --method eas", "ease"),
        ("evaluate --task likes --mode next", "has no mode"),
        ("evaluate --task route --method ease", "are for the tasks"),
        ("evaluate --report missing/report.html", "does not exist"),
        ("tune --reset --method eas", "ease"),
        ("tune --show --reset", "not both"),
    ],
)
def test_a_mistake_gets_one_clear_message(sample_guide, cli, words, said):
    done = cli(*words.split())
    assert done.exit_code and said in done.stderr and not done.stdout


def test_tuned_settings_are_stored_once_used_shown_and_reset(sample_guide, cli, cypher):
    def answer():
        return cli("recommend", "--method", "unified-graph", "--view", "p7", "--mode", "next").stdout

    untuned = answer()
    for _ in range(2):
        (row,) = results(cli("tune", "--method", "unified-graph", "--mode", "next", "--format", "json"))
    assert row["kept"] and row["mrr"] > row["untuned_mrr"]
    (stored,) = cypher("MATCH (t:Tuning) RETURN t.id AS id, t.settings AS settings")
    assert (stored["id"], json.loads(stored["settings"])) == ("unified-graph:next", row["settings"])
    assert answer() != untuned
    assert results(cli("tune", "--reset", "--mode", "general", "--format", "json")) == []
    assert results(cli("tune", "--show", "--format", "json"))[0]["settings"] == row["settings"]
    cli("tune", "--reset")
    assert (answer(), results(cli("tune", "--show", "--format", "json"))) == (untuned, [])


def test_three_and_a_half_stars_are_not_a_like_although_they_round_up(guide):
    views = pl.DataFrame(
        {"visitor": f"v{visitor}", "presentation": work, "stars": stars}
        for visitor in range(10)
        for work, stars in zip("abcd", (4.0, 4.5, 3.5, 0.5), strict=True)
    )
    works = pl.DataFrame({"id": list("abcd"), "title": list("abcd")})
    guide.load(Tables({"presentations": works, "views": views.with_columns(rating=pl.col("stars").ceil())}))
    assert guide.evaluate("likes", methods=["popularity"]).results[0]["queries"] == 20
