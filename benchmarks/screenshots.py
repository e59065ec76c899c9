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
from enfilade_cypher.server import LocalServer, staff_token
from enfilade_loader.sample import generate
from tests.page.phone import Phone
from tests.support.browser import PHONE, served
from tests.support.neo4j_browser import run_favourite, signed_in

IMAGES = Path(__file__).parents[1] / "docs" / "images"
GAP = 24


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


def studio(guide: Guide, page: Page) -> None:
    with served(guide) as address:
        page.goto(f"{address}/studio#explore=p18")
        page.get_by_label("Staff token").fill(staff_token(guide.home))
        page.get_by_role("button", name="Sign in").click()
        page.get_by_label("Find a work").fill("amphora")
        page.locator(".choices button").first.wait_for()
        save("studio", page.screenshot())


def visitor(guide: Guide, page: Page) -> None:
    """Three screens side by side."""
    width, height = PHONE["viewport"].values()
    page.set_viewport_size(PHONE["viewport"])
    phone, screens = Phone(page), []
    with served(guide) as address:
        page.goto(f"{address}/?at=room-2a")
        phone.tap("Decline and begin", "Plan a tour from here")
        page.get_by_label("Warfare").check()
        screens.append(page.screenshot())
        phone.tap("Skip to my tour")
        while not page.locator(".origin").count():  # on to a stop with a walk to show
            phone.tap("I am here", "Seen it")
        screens.append(page.screenshot())
        phone.tap("I am here")
        phone.rate(4)
        page.wait_for_timeout(1000)  # for the other presentations, if the exhibit has any
        screens.append(page.screenshot())
    sheet, png = Image.new("RGB", (3 * width + 4 * GAP, height + 2 * GAP), "#d9d2c5"), BytesIO()
    for number, screen in enumerate(screens):
        sheet.paste(Image.open(BytesIO(screen)), (GAP + number * (width + GAP), GAP))
    sheet.save(png, "png")
    save("visitor", png.getvalue())


SCENES: list[Callable[[Guide, Page], None]] = [browser, report, studio, visitor]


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
