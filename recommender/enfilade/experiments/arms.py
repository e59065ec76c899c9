"""From what staff type to arms: `default`, `none`, `tour:NAME`, `METHOD` or `METHOD:SETTING=VALUE,...`."""

import json
import math
import re
from collections.abc import Mapping, Sequence
from inspect import signature
from itertools import product
from typing import Any

from msgspec.structs import replace

from enfilade.experiments.design import IMPERSONAL, Arm
from enfilade.methods import DEFAULT, GRAPHS, METHODS, method, neighbours
from enfilade.museum import Museum
from enfilade.tours.outing import fixed_tours
from enfilade.walk.graph import EDGE_TYPES
from enfilade_cypher.errors import EnfiladeError, UnknownId

MOST_ARMS = 16
LONGEST_NAME = 200
#: The level of the factor `tour` that leaves tours as they are.
PLANNED = "planned"
RANGES = {"steps": (1, 1000), "factors": (1, 500), "recency": (0, 1), "text": (0, 1), "beta": (0, 1)}

Arms = Mapping[str, str] | Sequence[str]
Factors = Mapping[str, Sequence[Any]]


def read_arms(museum: Museum, arms: Arms, factors: Factors) -> list[Arm]:
    """The arms that are listed, or one for each combination of the factors' levels."""
    if arms and factors:
        raise EnfiladeError("Give arms or factors, not both.")
    check_count(math.prod(map(len, factors.values())) if factors else len(arms))
    if factors:
        levels = [[v if isinstance(v, str) else json.dumps(v) for v in values] for values in factors.values()]
        varied = [name for name, values in factors.items() if len(values) > 1]
        found = [_crossed(museum, dict(zip(factors, cell, strict=True)), varied) for cell in product(*levels)]
    else:
        named = arms.items() if isinstance(arms, Mapping) else map(_named, arms)
        found = [replace(_arm(museum, text), name=name) for name, text in named]
    names = [arm.name for arm in found]
    for arm in found:
        check_name(arm.name)
        if names.count(arm.name) > 1:
            raise EnfiladeError(
                f"Two arms are called {arm.name!r}. Name them, as in a=default and b=default."
            )
        if arm.fixed is not None and arm.fixed not in (tours := fixed_tours(museum)):
            raise UnknownId("fixed tour", arm.fixed, tours)
        _check_settings(arm)
    return found


def check_count(arms: int) -> None:
    if not 2 <= arms <= MOST_ARMS:
        raise EnfiladeError(f"An experiment has from 2 to {MOST_ARMS} arms, not {arms:,}.")


def check_name(name: str) -> None:
    if not (name.strip() and name.isprintable() and len(name) <= LONGEST_NAME):
        raise EnfiladeError(
            f"A name is one line of 1 to {LONGEST_NAME} characters, which {name[:40]!r} is not."
        )


def _named(text: str) -> tuple[str, str]:
    name, equals, rest = text.partition("=")
    return (name.strip(), rest) if equals and ":" not in name else (text, text)


def _arm(museum: Museum, text: str) -> Arm:
    kind, _, rest = (part.strip() for part in text.partition(":"))
    default = museum.settings.get("default_method", DEFAULT)
    if kind == "tour":
        return Arm(text, default, fixed=rest)
    if kind not in (kinds := ["default", "none", *METHODS]):
        raise UnknownId("arm", kind, kinds)
    pairs = (part.partition("=") for part in re.split(r",\s*(?=\w+=)", rest) if part)
    arm = IMPERSONAL if kind == "none" else Arm(text, default if kind == "default" else kind)
    return replace(arm, settings={name.strip(): _value(value) for name, _, value in pairs})


def _crossed(museum: Museum, cell: dict[str, str], varied: list[str]) -> Arm:
    arm = _arm(museum, cell.get("method", "default"))
    return replace(
        arm,
        name=" ".join(f"{factor}={cell[factor]}" for factor in varied),
        settings=arm.settings
        | {name: _value(v) for name, v in cell.items() if name not in ("method", "tour")},
        fixed=arm.fixed if cell.get("tour", PLANNED) == PLANNED else cell["tour"],
        levels={factor: cell[factor] for factor in varied},
    )


def _value(text: str) -> Any:
    try:
        return json.loads(text)
    except ValueError:
        return text.strip()


def _check_settings(arm: Arm) -> None:
    """Catch what a fit would pass over in silence: a misspelt edge type, or a number that means nothing."""
    parameters = list(signature(method(arm.method).fit).parameters.values())[2:]
    defaults = {one.name: one.default for one in parameters if one.kind is not one.VAR_KEYWORD}
    if len(defaults) < len(parameters):
        defaults |= dict.fromkeys(EDGE_TYPES if arm.method in GRAPHS else neighbours.GRID, 1.0)
    for name, value in arm.settings.items():
        if name not in defaults:
            raise EnfiladeError(
                f"{arm.method} has no setting {name!r}. It has {', '.join(defaults) or 'none at all'}."
            )
        if isinstance(defaults[name], tuple) or (name, value) == ("steps", "converged"):
            continue
        least, most = RANGES.get(name, (0, 10**6))
        if not (isinstance(value, int | float) and least <= value <= most):
            raise EnfiladeError(f"The setting {name} takes a number from {least} to {most:,}, not {value!r}.")
