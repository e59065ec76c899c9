"""Text that a spreadsheet would run as a formula is written behind an apostrophe, and read back without it."""

import re

#: Text that is already guarded gets one more apostrophe, so that taking one off always restores it.
FORMULA = r"'*[=+\-@\t\r]"


def defuse(text: str) -> str:
    return f"'{text}" if re.match(FORMULA, text) else text
