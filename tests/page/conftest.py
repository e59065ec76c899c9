import pytest

from tests.page.phone import Phone
from tests.support.browser import PHONE, chromium, new_page  # noqa: F401


@pytest.fixture
def phone(new_page):  # noqa: F811
    """`phone(address)` opens the guide on a phone that has never seen it."""

    def make(address, **options):
        page = new_page(**PHONE | options)
        page.goto(address)
        return Phone(page)

    return make
