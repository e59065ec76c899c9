import json

import pytest

WIDE = """Object Number;Title;Description;Gallery;Classification
54.3;Ship;A model ship;Room 1;Models
54.30;Ships;Ships at anchor;Room 2;Paintings
054.3;Coin;A silver coin;Room 2;Coins
"""


@pytest.fixture
def wide(tmp_path, database):
    (file := tmp_path / "collection 2024-05-01.csv").write_text(WIDE)
    return file


def test_without_a_terminal_a_proposal_is_shown_and_nothing_is_written(cli, wide, database, tmp_path):
    result = cli("load", wide)
    assert result.exit_code == 1
    assert "Object Number" in result.stderr and "54.30" in result.stderr and "--yes" in result.stderr
    assert cli("load", wide, "--dry-run").exit_code == 0
    assert not database.has_museum() and not (tmp_path / "home" / "mappings").exists()


def test_a_mapping_is_kept_for_tomorrows_file_and_can_be_edited(cli, wide, node, tmp_path):
    assert cli("load", wide, "--yes").exit_code == 0
    kept = tmp_path / "home" / "mappings" / "collection.toml"
    kept.write_text(kept.read_text().replace('title = ["Title"]', 'title = ["Classification"]'))
    tomorrow = wide.rename(wide.with_name("collection 2024-05-02.csv"))
    report = json.loads(cli("load", tomorrow, "--format", "json").stdout)
    assert sorted(report["tables"]["presentations"]["changed"]) == ["054.3", "54.3", "54.30"]
    assert node("Presentation", "54.3")["title"] == "Models"

    kept.unlink()  # As on a new machine, where only the graph was restored.
    assert "already holds all" in cli("load", tomorrow).stderr


def test_a_proposal_can_be_saved_and_given_back(cli, wide, tmp_path):
    (mapping := tmp_path / "mapping.toml").write_text(cli("load", wide, "--propose").stdout)
    assert "presentations,3,0,0,0,0" in cli("load", wide, "--mapping", mapping, "--format", "csv").stdout


def test_a_truncated_export_is_refused_and_a_dry_run_names_the_works(cli, wide):
    cli("load", wide, "--yes")
    wide.write_text("".join(WIDE.splitlines(keepends=True)[:2]))
    refused = cli("load", wide)
    assert refused.exit_code == 1 and "retire 2 of the 3" in refused.stderr
    assert "Would be retired: " in cli("load", wide, "--dry-run").stderr


def test_a_changed_threshold_links_again(cli, wide, pairs):
    cli("load", wide, "--yes")
    assert len(pairs("SIMILAR_TO")) == 2
    assert json.loads(cli("settings", "similar-to", "0.99", "--format", "json").stdout) == {
        "similar_to": 0.99
    }
    assert not pairs("SIMILAR_TO")
    assert (
        json.loads(cli("link", "--similar-to", 0.2, "--format", "json").stdout)["SIMILAR_TO"]["created"] == 2
    )
    assert "Did you mean 'popularity'" in cli("settings", "default_method", "populr").stderr


def test_export_replaces_an_earlier_export_but_not_a_museums_own_tables(cli, wide, tmp_path):
    assert "No museum is loaded" in cli("export", tmp_path / "out").stderr
    cli("load", wide, "--yes")
    assert [cli("export", tmp_path / "out").exit_code for _ in range(2)] == [0, 0]
    (own := tmp_path / "presentations.csv").write_text("id,title\n1,Mine\n")
    assert cli("export", tmp_path).exit_code == 1
    assert own.read_text() == "id,title\n1,Mine\n"
