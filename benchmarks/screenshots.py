"""Make the docs' pictures from the simulated museum: `python -m benchmarks.screenshots`. Needs Chromium."""

import shutil
import tempfile
from collections.abc import Callable
from io import BytesIO
from pathlib import Path

from PIL import Image
from playwright.sync_api import Page, sync_playwright

from enfilade import Guide
from enfilade_cypher.database import Database
from enfilade_cypher.server import LocalServer
from enfilade_loader.sample import generate
from tests.support.neo4j_browser import run_favourite, signed_in

IMAGES = Path(__file__).parents[1] / "docs" / "images"


def save(name: str, png: bytes) -> None:
    """With a palette, which keeps the file small."""
    picture = Image.open(BytesIO(png)).convert("RGB").quantize(128, Image.Quantize.FASTOCTREE)
    picture.save(IMAGES / f"{name}.png", optimize=True)


def browser(guide: Guide, page: Page) -> None:
    with signed_in(page, guide.database):
        run_favourite(page, "A work's neighbourhood")
        page.locator("svg .node").first.wait_for()
        page.get_by_label("Collapse the node properties display").click()
        page.wait_for_timeout(3000)  # for the layout to settle
        save("browser", page.screenshot())


def report(guide: Guide, page: Page) -> None:
    page.set_content(guide.report())
    save("report", page.locator("section", has=page.locator(".traffic")).first.screenshot())


SCENES: list[Callable[[Guide, Page], None]] = [browser, report]


def shoot(guide: Guide) -> None:
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for scene in SCENES:
            with chromium.new_page(viewport={"width": 1280, "height": 760}) as page:
                scene(guide, page)


def main() -> None:
    with tempfile.TemporaryDirectory() as home:
        server = LocalServer(home)
        try:
            with Guide(Database(server.start()), Path(home)) as guide:
                guide.load(generate("S", seed=0))
                shoot(guide)
        finally:
            server.stop()


if __name__ == "__main__":
    main()
