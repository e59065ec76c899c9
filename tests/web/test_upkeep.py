import os
import tempfile
from pathlib import Path
from types import SimpleNamespace

from enfilade.guide.erasing import clear_cache
from enfilade.store import cache
from enfilade.web.server import _keep_up


def test_erasure_takes_what_a_killed_refit_left_but_no_file_of_the_users(tmp_path):
    killed, starting = (Path(tempfile.mkdtemp(dir=tmp_path, prefix=".")) for _ in range(2))
    own = tmp_path / ".keepsake"
    for path in (tmp_path / "snapshot", tmp_path / "model-ease", killed / "refit", starting / "refit"):
        cache.save(path, ["v1"])
    os.close(tempfile.mkstemp(dir=tmp_path, prefix=".")[0])
    for path in (tmp_path / "notes.txt", own / "notes.txt"):
        cache.save(path, "mine")
    for path in (killed, own):
        os.utime(path, (0, 0))
    clear_cache(tmp_path)
    assert set(tmp_path.iterdir()) == {tmp_path / "notes.txt", own, starting}


def test_retention_is_still_enforced_after_a_round_that_failed():
    done = []

    def erase_again():
        done.append("again")
        if len(done) == 1:
            raise FileNotFoundError
        return 0

    guide = SimpleNamespace(
        in_touch=True,
        erase_again=erase_again,
        enforce_retention=lambda: done.append("retention") or 0,
        shed=list,
    )
    rounds = iter([False, False, False, True])
    _keep_up(guide, SimpleNamespace(wait=lambda _: next(rounds)))
    assert done == ["again", "again", "retention"]


def test_a_servers_correction_counts_at_once_and_waits_for_no_fit(sample_guide):
    first = sample_guide.recommend().items[0].id
    fitted = dict(sample_guide.edition.models)
    sample_guide.waits_for_fits = False
    sample_guide.correct("hide", [first])
    assert first not in [item.id for item in sample_guide.recommend().items]
    assert all(sample_guide.edition.models[choice] is model for choice, model in fitted.items())


def test_a_method_that_nobody_asks_for_any_more_is_dropped(sample_guide):
    sample_guide.recommend(method="ease")
    for _ in range(2):
        sample_guide.recommend(method="nearest")
        sample_guide.shed()
    kept = {choice.method for choice in sample_guide.edition.models}
    assert "ease" not in kept
    assert kept >= {"nearest", "learned-walk"}
