"""No tour breaks what was asked, and its figures equal a recalculation that shares no code with the planner."""

import re
from itertools import combinations, pairwise, permutations

import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.sparse import csr_array

from enfilade.tours.coverage import Coverage, choose
from enfilade_cypher.errors import EnfiladeError
from tests.routes.planning import ids, plain_quality, random_taste, tour_of, walkway
from tests.support.museums import make_museum

seeds = st.integers(0, 10**6)


def random_museum(random, works, hindrances=True):
    names = [f"r{number}" for number in range(random.integers(2, 9))]
    odds = 0.12 * hindrances
    positions = [
        {"id": id, "floor": int(random.integers(2)), "open": bool(random.random() > odds)}
        | ({"ticket": "extra"} if random.random() < odds else {})
        for id in names
    ]
    pairs = [(names[random.integers(n)], names[n]) for n in range(1, len(names))]
    pairs += [tuple(random.choice(names, 2, replace=False).tolist()) for _ in names]
    walkways = [walkway(*pair, int(random.integers(0, 90)), bool(random.random() > 0.25)) for pair in pairs]
    rows = [
        {
            "id": f"w{number:02}",
            "position": names[random.integers(len(names))],
            "seconds": int(random.integers(0, 200)),
            "on_view": bool(random.random() > odds),
        }
        for number in range(works)
    ]
    corrections = [
        {"kind": "close-walkway", "targets": list(pair)} for pair in pairs if random.random() < odds
    ]
    corrections += [{"kind": "feature", "targets": [row["id"]]} for row in rows if random.random() < odds]
    corrections.append(
        {"kind": "tour", "name": "Ours", "targets": [rows[n]["id"] for n in random.permutation(works)[:7]]}
    )
    return make_museum(rows, positions=positions, walkways=walkways, corrections=corrections)


def random_keys(random, museum):
    def some(values, most):
        return random.permutation(values)[: random.integers(1, most + 1)].tolist()

    works, places = museum.works.ids, museum.positions.ids
    keys = {
        "stops": int(random.integers(1, 9)),
        "minutes": float(random.uniform(2, 25)),
        "start": some(places, 1)[0],
        "end": some(places, 1)[0],
        "pace": float(random.uniform(0.4, 1.4)),
    }
    rare = {
        "step_free": True,
        "include": some(works, 3),
        "exclude": some(works, 3),
        "views": some(works, 3),
        "done": some(works, 2),
        "spent": float(random.uniform(0, 4)),
        "fixed": "Ours",
        "tickets": sorted({row["ticket"] for row in museum.positions.rows if "ticket" in row}),
    }
    return {k: v for k, v in keys.items() if random.random() < 0.65} | {
        k: v for k, v in rare.items() if random.random() < 0.25
    }


def permitted(museum, keys):
    closed = [set(row["targets"]) for row in museum.corrections if row["kind"] == "close-walkway"]
    graph = nx.MultiGraph()
    graph.add_nodes_from(
        row["id"]
        for row in museum.positions.rows
        if row["open"] and ("ticket" not in row or keys.get("tickets"))
    )
    for row in museum.walkways:
        ends = {row["from"], row["to"]}
        if ends <= set(graph) and ends not in closed and (row["step_free"] or not keys.get("step_free")):
            graph.add_edge(*ends, weight=row["metres"])
    return graph


@given(seeds)
@settings(max_examples=400)
def test_no_tour_breaks_its_constraints_or_misreports_its_figures(seed):
    random = np.random.default_rng(seed)
    museum = random_museum(random, 14)
    keys, (preference, similarity) = random_keys(random, museum), random_taste(random, 14)
    try:
        tour = tour_of(museum, preference, similarity, **keys)
    except EnfiladeError as error:
        if needed := re.search(r"Allow (\d+) minutes", str(error)):
            tour_of(museum, preference, similarity, **keys | {"minutes": int(needed[1])})
        return
    graph, done, made = permitted(museum, keys), keys.get("done", []), ids(tour)
    rows = [museum.works.rows[museum.works.index[id]] for id in made]
    metres = sum(min(edge["weight"] for edge in graph[a][b].values()) for a, b in pairwise(tour.path))
    calls = [*tour.path[:1], *(stop.position for stop in tour.stops), *tour.path[-1:]]

    assert made or done
    assert set(tour.path) <= set(graph)
    assert tour.metres == pytest.approx(metres)
    assert metres == sum(nx.shortest_path_length(graph, a, b, "weight") for a, b in pairwise(calls))
    assert tour.minutes == pytest.approx(
        (metres / keys.get("pace", 0.8) + sum(row["seconds"] for row in rows)) / 60
    )
    assert tour.quality == pytest.approx(
        plain_quality(similarity, preference, [int(id[1:]) for id in made + done])
    )
    assert tour.minutes <= max(keys.get("minutes", np.inf) - keys.get("spent", 0), 0) + 1e-6
    assert len(set(made)) == len(made) <= max(keys.get("stops", 99) - len(done), 0)
    assert tour.path[:1] == [keys["start"]] if "start" in keys else True
    assert tour.path[-1:] == [keys["end"]] if "end" in keys else True
    assert set(keys.get("include", [])) <= {*made, *done}
    assert not set(made) & {*keys.get("exclude", []), *done}
    assert all(row["on_view"] for row in rows)
    assert not tour.estimated
    assert tour.step_free or not keys.get("step_free")
    if "fixed" in keys:
        own = [id for id in made if id not in keys.get("include", [])]
        assert own == [id for id in museum.corrections[-1]["targets"] if id in own]
    else:
        assert set(made) & set(keys.get("views", [])) <= set(keys.get("include", []))


@given(seeds)
def test_every_gain_loss_and_swap_equals_its_definition(seed):
    random = np.random.default_rng(seed)
    preference, similarity = random_taste(random, 9)
    similarity, stops = similarity.round(1), [0, 3, 5]  # rounding makes stops tie for a work
    coverage = Coverage(csr_array(similarity), preference, range(8), done=[8])

    def change(others):
        return plain_quality(similarity, preference, [*others, 8]) - plain_quality(
            similarity, preference, [*stops, 8]
        )

    assert coverage.gains(coverage.cover(stops)) == pytest.approx([change([*stops, new]) for new in range(8)])
    assert coverage.losses(stops) == pytest.approx([-change({*stops} - {old}) for old in stops])
    swapped = [[change({*stops} - {old} | {new}) for new in range(8)] for old in stops]
    assert coverage.swaps(stops) == pytest.approx(np.array(swapped))


def share_of_the_way(found, qualities):
    best, mean = max(qualities), np.mean(qualities)
    assert found <= best + 1e-9
    return (found - mean) / (best - mean) if best - mean > 1e-9 else 1


def test_choosing_stops_gets_99_percent_of_the_way_from_the_mean_tour_to_the_best():
    random, tours, shares = np.random.default_rng(1), np.array(list(combinations(range(16), 4))), []
    for _ in range(300):
        preference, similarity = random_taste(random, 16)
        chosen = choose(csr_array(similarity), preference, 4)
        found = plain_quality(similarity, preference, chosen)
        shares.append(share_of_the_way(found, similarity[tours].max(axis=1) @ preference))
    print(f"share of the way: {np.mean(shares):.4f}")
    assert np.mean(shares) >= 0.99


def test_a_tour_within_a_time_gets_99_percent_of_the_way_from_the_mean_tour_to_the_best():
    random, shares = np.random.default_rng(2), []
    orders = [np.array(list(permutations(range(8), size))) for size in range(1, 9)]
    for _ in range(100):
        museum, (preference, similarity) = random_museum(random, 8, False), random_taste(random, 8)
        walk = nx.floyd_warshall_numpy(permitted(museum, {}), museum.positions.ids) / 48
        viewing, minutes = np.array([row["seconds"] for row in museum.works.rows]) / 60, random.uniform(6, 14)
        qualities = []
        for order in orders:
            calls = np.pad(museum.position_of[order], ((0, 0), (1, 1)))
            fitting = order[
                walk[calls[:, :-1], calls[:, 1:]].sum(axis=1) + viewing[order].sum(axis=1) <= minutes
            ]
            qualities += (similarity[np.unique(np.sort(fitting), axis=0)].max(axis=1) @ preference).tolist()
        tour = tour_of(museum, preference, similarity, minutes=minutes, start="r0", end="r0")
        shares.append(share_of_the_way(tour.quality, qualities))
    print(f"share of the way: {np.mean(shares):.4f}")
    assert np.mean(shares) >= 0.99


def test_the_order_of_a_few_stops_is_the_shortest_there_is():
    random = np.random.default_rng(3)
    for _ in range(30):
        points = random.random((8, 2)) * 100
        works = [{"id": f"w{n}", "position": f"r{n}"} for n in range(1, 8)]
        museum = make_museum(
            works, positions=[{"id": f"r{n}", "x": x, "y": y} for n, (x, y) in enumerate(points)]
        )
        orders = np.pad(list(permutations(range(1, 8))), ((0, 0), (1, 1)))
        least = np.linalg.norm(np.diff(points[orders], axis=1), axis=2).sum(axis=1).min()
        assert tour_of(museum, stops=7, start="r0", end="r0").metres == pytest.approx(least)
