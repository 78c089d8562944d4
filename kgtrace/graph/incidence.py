"""A node's incidences, as the JSON text that its row holds."""

from collections.abc import Iterable
from functools import cache

from pydantic import TypeAdapter

from kgtrace.schema import Incidence


@cache
def _adapter() -> TypeAdapter[tuple[Incidence, ...]]:
    return TypeAdapter(tuple[Incidence, ...])


def read_incidence(text: str | None) -> tuple[Incidence, ...]:
    """Raises pydantic's ValidationError if the text is no list of incidences."""
    return _adapter().validate_json(text) if text else ()


def incidence_text(incidence: Iterable[Incidence]) -> str | None:
    """Each once, and None for none."""
    distinct = tuple(dict.fromkeys(incidence))
    return _adapter().dump_json(distinct, exclude_none=True).decode() if distinct else None
