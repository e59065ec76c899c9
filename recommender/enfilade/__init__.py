"""Enfilade tells a museum visitor what to see, and plans the walk."""

from typing import TYPE_CHECKING, Any

from enfilade_cypher.errors import EnfiladeError, Unavailable, UnknownId

if TYPE_CHECKING:
    from enfilade.guide import Guide

__all__ = ["EnfiladeError", "Guide", "Unavailable", "UnknownId"]


def __getattr__(name: str) -> Any:
    # Guide pulls in numpy and the driver, which `enfilade --help` should not wait for.
    if name == "Guide":
        from enfilade.guide import Guide

        return Guide
    raise AttributeError(name)
