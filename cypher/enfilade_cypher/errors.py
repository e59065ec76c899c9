"""The errors that a user can act on. Anything else that escapes is a bug."""

from collections.abc import Iterable


class EnfiladeError(Exception):
    """A mistake in the input or the set-up. The message says what to do about it."""


class Unavailable(EnfiladeError):
    """The database cannot be reached now; the same call may work later."""


class UnknownId(EnfiladeError):
    """A name that the museum does not have, with the nearest ones that it does."""

    def __init__(self, message: str, wanted: str | None = None, known: Iterable[str] = ()) -> None:
        if wanted is not None:
            from difflib import get_close_matches

            spelling = {name.casefold(): name for name in known}
            near = get_close_matches(wanted.casefold()[:100], spelling, n=3)
            message = f"Unknown {message} {wanted[:100]!r}."
            if near:
                message += f" Did you mean {' or '.join(repr(spelling[name]) for name in near)}?"
        super().__init__(message)
