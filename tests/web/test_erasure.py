import pytest

from enfilade import UnknownId
from enfilade_loader.sample import generate


def test_an_erased_visitor_leaves_the_graph_the_models_and_the_caches(client, arrive, sample_guide, cypher):
    code, headers = arrive()
    client.post("/v1/views", json={"id": "1", "presentation": "p1", "rating": 5}, headers=headers)

    def viewers():
        return {item.id: item.score for item in sample_guide.recommend(method="popularity", top=999).items}[
            "p1"
        ]

    def cached():
        return b"".join(
            path.read_bytes() for path in (sample_guide.home / "cache").rglob("*") if path.is_file()
        )

    before = viewers()
    assert code.encode() in cached()
    assert client.delete("/v1/visitor", headers=headers).status_code == 204
    assert code.encode() not in cached()
    assert client.get("/v1/visitor", headers=headers).status_code == 401
    assert cypher("MATCH (node) WHERE node.id = $id RETURN node", id=code) == []
    sample_guide.refresh()
    assert viewers() == before - 1
    assert code.encode() not in cached()


def test_one_id_given_alone_is_not_read_letter_by_letter(sample_guide, cypher):
    cypher("UNWIND ['1', '2', '12'] AS id CREATE (:Visitor {id: id})")
    assert sample_guide.erase("12") == 1
    left = cypher("MATCH (visitor:Visitor) WHERE visitor.id < 'a' RETURN visitor.id AS id ORDER BY id")
    assert left == [{"id": "1"}, {"id": "2"}]


def test_no_later_load_brings_an_erased_visitor_back(sample_guide, cli):
    assert cli("erase", "v3", "--format", "json").stdout == '{"erased":1}\n'
    sample_guide.load(generate("S", seed=0))
    with pytest.raises(UnknownId):
        sample_guide.held_on("v3")


def test_erasures_are_repeated_on_a_graph_that_went_back_in_time(sample_guide, cypher):
    sample_guide.erase(["v3"])
    cypher("MATCH (erasure:Erasure) DELETE erasure CREATE (:Visitor {id: 'v3'})")
    assert [sample_guide.erase_again(), sample_guide.erase_again()] == [1, 0]
    (sample_guide.home / "erased").unlink()


def test_retention_takes_old_live_visitors_and_loaded_ones_only_once_it_is_set(sample_guide, cypher):
    old, new = sample_guide.new_visitor().visitor, sample_guide.new_visitor().visitor
    cypher("MATCH (visitor:Visitor {id: $id}) SET visitor._created = datetime() - duration('P400D')", id=old)
    cypher("MATCH ()-[view:VIEWED]->() SET view.time = datetime('2001-01-01')")
    assert sample_guide.enforce_retention() == 1
    sample_guide.settings(retention_days=30)
    assert sample_guide.enforce_retention() == 287
    assert sample_guide.museum.visitors == [new]


def test_erasing_by_age_asks_first(sample_guide, cli, cypher):
    assert cli("erase", "--older-than", 0, input="n\n").exit_code == 1
    assert cypher("MATCH (visitor:Visitor) RETURN count(*) AS n") == [{"n": 287}]
