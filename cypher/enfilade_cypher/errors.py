"""The errors that a user can act on. Anything else that escapes is a bug."""

from collections.abc import Iterable


class EnfiladeError(Exception):
    """A mistake in the input or the set-up. The message says what to do about it."""


class Unavailable(EnfiladeError):
    """The database cannot be reached now; the same call may work later."""


class UnknownId(EnfiladeError):
    """A name that the museum does not have. `args[0]` says just that; as text, it adds the nearest names."""

    def __init__(self, kind: str, wanted: str | None = None, known: Iterable[str] = ()) -> None:
        super().__init__(kind if wanted is None else f"Unknown {kind} {wanted[:100]!r}.")
        self._wanted, self._known = (wanted or "")[:100], list(known)

    def __str__(self) -> str:
        from difflib import get_close_matches

        spelling = {name.casefold(): name for name in self._known}
        near = [repr(spelling[name]) for name in get_close_matches(self._wanted.casefold(), spelling, n=3)]
        return f"{self.args[0]} Did you mean {' or '.join(near)}?" if near else self.args[0]


class NotAllowed(EnfiladeError):
    """A token that is missing, wrong, or not enough for this."""
