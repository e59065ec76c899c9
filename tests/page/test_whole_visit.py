"""A visit from the notice to the closing question, with the network cut midway."""

import re

from enfilade_loader.datasets import convert
from tests.support.browser import served

ENGLISH = "Agree and begin", "Ask me a few questions", "Skip to my tour", "I am here", "Seen it", "My visit"
FRENCH = "Accepter et commencer", "quelques questions", "Passer à mon", "J’y suis", "C’est vu", "Ma visite"


def visit(phone, guide, address, words):
    agree, questions, skip, here, onward, mine = words
    page, asked, rated = phone.page, [], []
    page.context.on("request", lambda request: asked.append(request.url))

    def stop(rating, check=False):
        title = phone.heading
        assert page.locator(".map .coming").count() + page.locator(".map .walk[d^=M]").count()
        phone.tap(here)
        assert phone.heading == title
        assert page.locator(".why").count() == 1 and page.locator(".why [lang=en]").count() == (
            words is ENGLISH
        )
        phone.rate(rating)
        rated.append((page.url.partition("#work=")[2], rating))
        if check:
            phone.check()
        phone.tap(onward)

    phone.check()
    assert phone.stored is None and page.evaluate("caches.keys()") == []
    phone.tap(agree)
    phone.check()
    page.get_by_label("15 min").check()
    phone.tap(questions)
    phone.check()
    phone.leaving(lambda: phone.rate(5))
    if "#questions" in page.url:
        phone.tap(skip)
    phone.check()
    stop(5, check=True)
    stop(1)
    code = phone.delivered()
    page.evaluate("navigator.serviceWorker.ready.then(() => true)")

    page.context.set_offline(True)
    stop(4)
    coming = phone.heading
    page.reload()
    assert phone.heading == coming
    stop(2)
    assert page.locator("#signal").inner_text()
    phone.check()
    assert len(guide.held_on(code)["views"]) == 2

    page.context.set_offline(False)
    phone.delivered()
    stop(3)
    # The rest of the quarter of an hour goes by at the next stop.
    page.clock.set_system_time(page.evaluate("Date.now()") / 1000 + 15 * 60)
    stop(5)
    assert page.url.endswith("#finish")
    phone.check()
    with page.expect_response("**/v1/closing") as closing:
        phone.rate(4)
    assert (closing.value.status, closing.value.request.post_data_json) == (200, {"answer": 4})
    phone.tap(mine)
    phone.check()
    assert phone.delivered() in phone.text
    assert [(view["presentation"], view["rating"]) for view in guide.held_on(code)["views"]] == rated
    assert len(dict(rated)) == 6
    assert f"{address}/v1/opened" in asked
    assert [url for url in asked if not url.startswith(f"{address}/")] == []


def test_every_rating_of_a_visit_to_the_simulated_museum_arrives_once(sample_guide, phone):
    sample_guide.warm()
    with served(sample_guide) as address:
        visit(phone(address), sample_guide, address, ENGLISH)


def test_every_rating_of_a_visit_to_nancy_arrives_once_in_french_and_in_the_dark(guide_to, datasets, phone):
    guide = guide_to("nancy", lambda: convert("bird", datasets / "bird"))
    guide.warm()
    with served(guide) as address:
        visitor = phone(address, locale="fr-FR", color_scheme="dark")
        visit(visitor, guide, address, FRENCH)
        visitor.tap("Chercher")
        visitor.page.get_by_role("searchbox").fill("TULIPES")
        visitor.leaving(lambda: visitor.page.keyboard.press("Enter"))
        assert re.search(r"Les tulipes\s+Room \d+ · Niveau 0", visitor.text)
