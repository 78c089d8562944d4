"""An effect as flat text columns: how a user writes one, and how a claim's attributes hold it."""

from collections.abc import Iterator
from pathlib import Path
from typing import get_args

import polars as pl
from pydantic import JsonValue

from kgtrace.files.tables import refuse_rows
from kgtrace.schema import Effect, Measure, Origin, Sex

PREFIX = "effect_"
COLUMNS = tuple(PREFIX + field for field in Effect.model_fields)
_RATIOS, _COUNTS = ("value", "low", "high"), ("exposed", "events", "min_age", "max_age")
_WORDS: dict[str, tuple[str, ...]] = {"measure": get_args(Measure), "sex": get_args(Sex), "origin": get_args(Origin)}
_SPELLINGS: dict[str, dict[str, str | None]] = {
    "measure": {"rr": "relative risk", "risk ratio": "relative risk", "hr": "hazard ratio", "or": "odds ratio"},
    "sex": {"f": "female", "women": "female", "m": "male", "men": "male", "both": None, "all": None},
    "origin": {"model written": "model-written"},
}


def to_attributes(effect: Effect) -> dict[str, str]:
    cells = effect.model_dump(exclude_none=True) | {"adjusted_for": "|".join(effect.adjusted_for)}
    return {PREFIX + field: str(cell) for field, cell in cells.items() if cell != ""}


def split_attributes(attributes: dict[str, JsonValue]) -> tuple[Effect, dict[str, JsonValue]]:
    """The effect of a claim that has one, and its other attributes."""
    fields = {name.removeprefix(PREFIX): cell for name, cell in attributes.items() if name in COLUMNS}
    adjusted_for = tuple(filter(None, str(fields.get("adjusted_for", "")).split("|")))
    effect = Effect.model_validate({**fields, "adjusted_for": adjusted_for})
    return effect, {name: cell for name, cell in attributes.items() if name not in COLUMNS}


def effects_of(claims: pl.DataFrame) -> pl.DataFrame:
    """For each claim that has an effect: its row as `claim`, and the effect's fields, typed.

    Attributes of these names that make no effect are passed over, since a graph of version 1 may have any.
    """
    said = claims.select("attributes").with_row_index("claim")
    said = said.filter(pl.col("attributes").str.contains(f'"{PREFIX}measure"', literal=True))
    cells = said.select("claim", pl.col("attributes").str.json_decode(pl.Struct(dict.fromkeys(COLUMNS, pl.String))))
    sound = cells.unnest("attributes").lazy().filter(~pl.any_horizontal(faulty for _, faulty, _ in _faults()))
    listed = _cell("adjusted_for").fill_null("").str.extract_all(r"[^|]+")
    typed = {field: _typed(field) for field in Effect.model_fields} | {"adjusted_for": listed}
    typed["origin"] = typed["origin"].fill_null(Effect.model_fields["origin"].default)
    return sound.select("claim", **typed).collect()


def checked(path: Path, table: pl.DataFrame) -> pl.DataFrame:
    """A user's table with its effects in the stored spelling. Raises InputError for the first faulty row."""
    given = [column for column in COLUMNS if column in table.columns]
    if not given:
        return table
    written = table.with_columns(pl.lit(None, pl.String).alias(column) for column in COLUMNS if column not in given)
    tidy = written.with_columns(_tidied())
    has_effect = pl.any_horizontal(pl.col(COLUMNS).is_not_null())
    for field, faulty, cure in _faults():
        refuse_rows(path, written.filter(tidy.select(has_effect & faulty).to_series()), PREFIX + field, cure)
    return tidy.select(table.columns)


def _cell(field: str) -> pl.Expr:
    return pl.col(PREFIX + field)


def _typed(field: str) -> pl.Expr:
    return _cell(field).cast(
        pl.Float64 if field in _RATIOS else pl.Int64 if field in _COUNTS else pl.String, strict=False
    )


def _tidied() -> Iterator[pl.Expr]:
    for field, spellings in _SPELLINGS.items():
        yield _cell(field).str.to_lowercase().str.replace_all(r"[\s_-]+", " ").replace(spellings)
    # No ratio is in the thousands, and no count is a fraction, so the column tells what a comma is.
    for field in _RATIOS:
        yield _cell(field).str.replace(r"^(\d+),(\d+)$", "$1.$2")
    for field in _COUNTS:
        is_grouped = _cell(field).str.contains(r"^[1-9]\d{0,2}([,. ]\d{3})+$")
        whole = _cell(field).str.replace(r"[.,]0$", "")
        yield pl.when(is_grouped).then(_cell(field).str.replace_all(r"\D", "")).otherwise(whole)
    yield _cell("adjusted_for").str.replace_all(r"\s*\|\s*", "|")


def _faults() -> Iterator[tuple[str, pl.Expr, str]]:
    """The rules of `Effect`, for a whole table at once: the field, the rows that break the rule, and the cure."""

    def unless(field: str, sound: pl.Expr, cure: str) -> tuple[str, pl.Expr, str]:
        return field, _cell(field).is_not_null() & ~sound.fill_null(False), cure

    for field in ("measure", "value"):
        yield field, _cell(field).is_null(), f"An effect needs {PREFIX}measure and {PREFIX}value."
    for field, words in _WORDS.items():
        yield unless(field, _cell(field).is_in(words), f"Write one of: {', '.join(words)}.")
    value, low, high = map(_typed, _RATIOS)
    for field, positive in (("value", value > 0), ("low", low >= 0), ("high", high > 0)):
        yield unless(
            field, positive & _typed(field).is_finite(), "Write a ratio above 0, such as 1.25, not its logarithm."
        )
    for field in _COUNTS:
        yield unless(field, _typed(field) >= 0, "Write a whole number of 0 or more, or leave it empty.")
    for field, other in (("low", "high"), ("high", "low")):
        yield field, _cell(field).is_null() & _cell(other).is_not_null(), "An interval needs both its ends."
    yield unless("value", low.is_null() | value.is_between(low, high), f"It must lie from {PREFIX}low to {PREFIX}high.")
