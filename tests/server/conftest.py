import pytest
from click.testing import CliRunner

from enfilade.cli import main


@pytest.fixture(autouse=True)
def nothing_configured(monkeypatch, tmp_path):
    for name in ("NEO4J_URI", "NEO4J_USERNAME", "NEO4J_PASSWORD", "NEO4J_DATABASE", "ENFILADE_STAFF_TOKEN"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("ENFILADE_HOME", str(tmp_path / "home"))


@pytest.fixture
def db():
    """Run `enfilade db ...`. A traceback fails the test."""

    def run(*arguments, **options):
        return CliRunner().invoke(main, ["db", *map(str, arguments)], catch_exceptions=False, **options)

    return run
