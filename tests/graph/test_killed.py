import os
import signal
import subprocess
import sys

from enfilade_loader.files import write_folder
from enfilade_loader.sample import generate

DIES_WHILE_LINKING = """
import os, signal, sys
from enfilade import Guide
from enfilade_loader.graph import loading

loading.apply_rules = lambda _: os.kill(os.getpid(), signal.SIGKILL)
Guide.open(sys.argv[1]).load(sys.argv[2], yes=True)
"""


def test_a_load_whose_process_is_killed_leaves_the_museum_serving_and_the_lock_free(
    sample_guide, server_environment, tmp_path
):
    before = sample_guide.recommend(visitor="v1", method="unified-graph")
    write_folder(generate("S", seed=1), tmp_path / "next")
    command = [sys.executable, "-c", DIES_WHILE_LINKING, sample_guide.home, tmp_path / "next"]
    assert subprocess.run(command, env=os.environ | server_environment).returncode == -signal.SIGKILL
    sample_guide.refresh()
    assert sample_guide.recommend(visitor="v1", method="unified-graph") == before
    sample_guide.load(tmp_path / "next", yes=True)
    assert len(sample_guide.museum.views) == 2 * 3200
