"""Makes a graph of ICD-10 categories from each published table of who gets which disease."""

import json
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import polars as pl

from kgtrace.errors import InputError
from kgtrace.graph.age_profiles import AGES, yearly_rates
from kgtrace.graph.contents import CLAIMS, Contents
from kgtrace.graph.effects import NodeRow, category_id, category_node, contents_of, contents_of_rows
from kgtrace.graph.published_files import Kind, read_published
from kgtrace.schema import Effect, Incidence, Sex

Titles = Callable[[str], str | None]
CATALONIA, DENMARK, CLAIMED = "Sánchez-Valle et al. (Catalonia)", "Siggaard et al. 2020 (Denmark)", "Toonsi et al. 2024"
_YEARS_OBSERVED = 11
_FEW_CASES = 30
_DEATH = "Y99"
_Z = 1.959964
_GROUPS: dict[str, Sex | None] = {"men": "male", "women": "female", "both": None}
_PEOPLE: dict[Sex | None, str] = {"male": "men", "female": "women", None: "people"}


def published_graphs(files: Sequence[Path], titles: Titles) -> Iterator[tuple[str, Kind, Contents]]:
    """For each kind of table: its files' names, the kind, and its graph. One kind may come in several files."""
    tables: dict[Kind, dict[Path, pl.DataFrame]] = defaultdict(dict)
    for file in files:
        kind, table = read_published(file)
        tables[kind][file] = (
            table.with_columns(people=pl.lit(_group_of(file))) if kind == "Catalonia's pairs" else table
        )
    for kind, read in tables.items():
        first, *others = read
        name = f"{first} and {len(others)} more" if others else str(first)
        yield name, kind, _MAKERS[kind](pl.concat(read.values()), titles)


def _group_of(file: Path) -> str:
    named = [group for group in _GROUPS if group in re.findall(r"[a-z]+", file.name.lower())]
    if len(named) != 1:
        raise InputError(
            f"{file} has Catalonia's pairs, and only its name can say whose. Put one of the words men, women or both "
            "in it, as in RR_net_men_0_1.txt."
        )
    return named[0]


def _node(code: str, titles: Titles, *incidence: Incidence) -> NodeRow:
    return category_node(code, titles(code) or f"ICD-10 category {code}", incidence)


def _ends(pairs: pl.DataFrame, titles: Titles) -> list[NodeRow]:
    return [_node(code, titles) for code in {*pairs["earlier"], *pairs["later"]}]


def _profiles(table: pl.DataFrame, titles: Titles) -> Contents:
    for own, other in (("women", "men"), ("men", "women")):
        # The ages of a handful of cases say little, so the other sex's stand in where it has more.
        is_thin = (pl.col(own) < _FEW_CASES) & (pl.col(own) < pl.col(other))
        for figure in ("age", "age_sd"):
            ours, theirs = pl.col(f"{figure}_{own}"), pl.col(f"{figure}_{other}")
            table = table.with_columns(
                pl.coalesce(pl.when(is_thin).then(theirs), ours, theirs).alias(f"{figure}_{own}")
            )
    table = table.drop_nulls().unique("code", keep="first", maintain_order=True)
    sexes: tuple[Sex, ...] = ("female", "male")
    female, male = (
        yearly_rates(
            sex,
            (table[_PEOPLE[sex]] / table[f"n{_PEOPLE[sex]}"] / _YEARS_OBSERVED).to_numpy(),
            table[f"age_{_PEOPLE[sex]}"].to_numpy(),
            table[f"age_sd_{_PEOPLE[sex]}"].to_numpy(),
        )
        for sex in sexes
    )
    incidences = (
        Incidence(
            source=CATALONIA,
            origin="published",
            population="people in primary care in Catalonia",
            events=cases,
            ages=AGES,
            female=map(_rounded, of_women),
            male=map(_rounded, of_men),
        )
        for cases, of_women, of_men in zip(table["women"] + table["men"], female, male, strict=True)
    )
    return contents_of([_node(code, titles, own) for code, own in zip(table["code"], incidences, strict=True)], [])


def _rounded(number: float) -> float:
    return float(f"{number:.4g}")


def _pooled_pairs(table: pl.DataFrame, titles: Titles) -> Contents:
    """The inverse-variance mean of the years' log risks. A year counts only those still free of the later disease."""
    weight = (2 * _Z / (pl.col("rr_high") / pl.col("rr_low")).log()) ** 2
    mean, margin = (weight * pl.col("rr").log()).sum() / weight.sum(), _Z / weight.sum().sqrt()
    pair = ["earlier", "later", "people"]
    years = table.unique([*pair, "window"], keep="first", maintain_order=True).sort("window", maintain_order=True)
    pairs = years.group_by(pair, maintain_order=True).agg(
        value=mean.exp(),
        low=(mean - margin).exp(),
        high=(mean + margin).exp(),
        exposed=pl.col("n_exposed").max(),
        events=pl.col("n_events").sum(),
        years="window",
    )
    edges = (
        (
            category_id(earlier),
            category_id(later),
            CATALONIA,
            Effect(
                measure="relative risk",
                value=_rounded(value),
                low=_rounded(low),
                high=_rounded(high),
                exposed=exposed,
                events=events,
                population=f"{_PEOPLE[_GROUPS[people]]} in primary care in Catalonia",
                sex=_GROUPS[people],
                window=_say_years(listed),
                adjusted_for=("age", "sex"),
            ),
        )
        for earlier, later, people, value, low, high, exposed, events, listed in pairs.iter_rows()
    )
    return contents_of(_ends(pairs, titles), edges)


def _say_years(years: list[int]) -> str:
    *first, last = years
    if first == list(range(1, last)):
        return f"within {last} years" if first else "within 1 year"
    return f"in years {', '.join(map(str, first))} and {last}" if first else f"in year {last}"


def _danish_pairs(table: pl.DataFrame, titles: Titles) -> Contents:
    pairs = table.filter(pl.col("earlier") != _DEATH, pl.col("later") != _DEATH)
    edges = (
        (
            category_id(earlier),
            category_id(later),
            DENMARK,
            Effect(measure="relative risk", value=_rounded(value), population="hospital patients in Denmark"),
        )
        for earlier, later, value in pairs["earlier", "later", "rr"].iter_rows()
    )
    return contents_of(_ends(pairs, titles), edges)


def _claims(table: pl.DataFrame, titles: Titles) -> Contents:
    """Of the claims between two categories, the one with the most mentions. It is shown as a paper's suggestion."""
    ranked = table.rename({"cause": "earlier", "outcome": "later"}).sort(
        "mentions", descending=True, maintain_order=True
    )
    pairs = ranked.unique(["earlier", "later"], keep="first", maintain_order=True)
    rows = []
    for earlier, later, head, tail, mentions in pairs[
        "earlier", "later", "cause_name", "outcome_name", "mentions"
    ].rows():
        said = {"paper": CLAIMED, "hedged": "true", "head": head, "tail": tail, "mentions": str(mentions)}
        attributes = json.dumps({name: text for name, text in said.items() if text}, sort_keys=True)
        rows.append((category_id(earlier), category_id(later), "risk_factor_for", CLAIMED, True, attributes))
    return contents_of_rows(
        _ends(pairs, titles), pl.DataFrame(rows, {"x": pl.String, "y": pl.String, **CLAIMS}, orient="row")
    )


_MAKERS: dict[Kind, Callable[[pl.DataFrame, Titles], Contents]] = {
    "Catalonia's ages": _profiles,
    "Catalonia's pairs": _pooled_pairs,
    "Denmark's pairs": _danish_pairs,
    "claimed causes": _claims,
}
