"""The docs' picture of the visitor's page: three screens side by side."""

from io import BytesIO

from PIL import Image
from playwright.sync_api import Page

from enfilade import Guide
from tests.page.phone import Phone
from tests.support.browser import PHONE, served

GAP = 24


def visitor(guide: Guide, page: Page) -> None:
    from benchmarks.screenshots import save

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
