"""The tools on the whole cohort: who fits some filters, and who of them is most at risk."""

from collections.abc import Iterator
from typing import Annotated

import numpy as np
import polars as pl
from pydantic import Field

from kgtrace.errors import InputError
from kgtrace.evidence.answers import Line
from kgtrace.evidence.sentences import beside_reference, counted, listing, percent
from kgtrace.schema import Sex, kind_of_event
from kgtrace.tools.chat_state import ChatState
from kgtrace.tools.concepts import inexact_codes
from kgtrace.tools.resources import ChatResources
from kgtrace.tools.risks import Ranking, meaning, other_time
from kgtrace.tools.searching import matcher
from kgtrace.tools.state import Disease
from kgtrace.tools.tool import Age, Arguments, Limit, OfDisease, Result, Words, tool

Names = Annotated[tuple[Words, ...], Field(max_length=8)]
_IDS_SHOWN, _AGAIN_SHOWN = 30, 3


class Filters(Arguments):
    sex: Sex | None = None
    min_age: Age | None = None
    max_age: Age | None = None
    having: Names = Field((), description="Conditions, drugs or procedures that must all be in the record.")
    any_of: Names = Field((), description="At least one of these must be.")
    without: Names = Field((), description="None of these may be.")
    min_visits: int | None = Field(None, ge=1)
    died: bool | None = None

    def in_words(self, state: ChatState) -> str:
        def named(names: tuple[str, ...], word: str) -> str:
            return listing([state.resources.diseases.in_records(name).name for name in names], word)

        low, high = self.min_age, self.max_age
        ages = f"{low} or more" if high is None else f"{high} or less" if low is None else f"{low} to {high}"
        facts = [
            (low, high) != (None, None) and f"aged {ages}",
            self.having and f"with {named(self.having, 'and')} in the record",
            self.any_of and f"with {named(self.any_of, 'or')} in the record",
            self.without and f"with no record of {named(self.without, 'or')}",
            self.min_visits and f"with {self.min_visits} or more visits",
            self.died is not None and ("who have died" if self.died else "with no recorded death"),
        ]
        who = {"female": "women", "male": "men", None: "patients"}[self.sex]
        return f"{who} {', '.join(str(fact) for fact in facts if fact)}".strip()


class AtRiskArguments(OfDisease, Filters, Ranking):
    limit: Limit = 5
    above: float | None = Field(None, ge=0, le=100, description="Only risks over this many percent.")


def patients_with(resources: ChatResources, disease: Disease, exactly: bool = False) -> pl.Series:
    """The ids of those who have it in their record, as history too, by the day at which the chat reads them."""
    match, ids = matcher(disease, resources.context.lexicon), [pl.Series("patient_id", [], pl.String)]
    for kind in ("diagnosis", "drug", "procedure"):
        if cohort := resources.holding(kind) if kind in ("diagnosis", *dict(disease.titles)) else None:
            codes = [code for code in cohort.vocabulary if kind_of_event(code[0]) == kind]
            codes = [code for code in codes if match(*code, cohort.title(*code), None) in ("own", "past")]
            codes = [code for code in codes if not (exactly and code[1].startswith(inexact_codes(disease)))]
            wanted = pl.DataFrame(codes, {"system": pl.String, "code": pl.String}, orient="row")
            rows = cohort.entries().cast({"system": pl.String}).join(wanted, on=["system", "code"])
            seen = cohort.index[rows["visit"]].join(resources.roster, on="patient_id", suffix="_read")
            ids.append(seen.filter(pl.col("position") <= pl.col("position_read"))["patient_id"])
    return pl.concat(ids).unique()


def _fitting(state: ChatState, asked: Filters) -> pl.DataFrame:
    resources, age = state.resources, pl.col("age")
    roster = resources.roster

    def has(name: str) -> pl.Expr:
        disease = resources.diseases.in_records(name)
        if (
            not disease.definition
            and disease.titles
            and not any(resources.holding(k) for k in ("drug", "procedure") if k in dict(disease.titles))
        ):
            raise InputError(
                f"The source has no {disease.titles[0][0]}s that I can read, so I cannot tell who has {disease.name}."
            )
        return pl.col("patient_id").is_in(patients_with(resources, disease).implode())

    return roster.filter(
        asked.sex is None or pl.col("sex") == asked.sex,
        asked.min_age is None or age >= asked.min_age,
        asked.max_age is None or age <= asked.max_age,
        asked.died is None or pl.col("died") == asked.died,
        pl.col("visits") >= (asked.min_visits or 0),
        not asked.any_of or pl.any_horizontal(map(has, asked.any_of)),
        *map(has, asked.having),
        *(~has(name) for name in asked.without),
    )


def _unknown(state: ChatState, asked: Filters) -> list[Line]:
    used = {"age": (asked.min_age, asked.max_age) != (None, None), "sex": asked.sex}
    counts = {name: state.resources.roster[name].null_count() for name in used if used[name]}
    return [
        Line(text=f"{counted(n, 'patient')} with no recorded {name} are left out.") for name, n in counts.items() if n
    ]


def _by_group_alone(state: ChatState, asked: Filters, ids: pl.Series) -> Iterator[Line]:
    for disease in map(state.resources.diseases.in_records, (*asked.having, *asked.any_of)):
        if disease.definition and inexact_codes(disease):
            grouped, named = (set(patients_with(state.resources, disease, exactly)) for exactly in (False, True))
            if loose := sorted(set(ids) & grouped - named):
                text = f"{len(loose):,} of them have no code that names {disease.name}, only another of its group"
                yield Line(
                    text=f"{text}: {', '.join(loose[:_IDS_SHOWN])}. Without them it is {len(ids) - len(loose):,}."
                )


@tool("Searching the cohort")
async def cohort(state: ChatState, asked: Filters) -> Result:
    """Count and list the cohort's patients by sex, age, conditions, drugs, procedures, visits or death."""
    found, total = _fitting(state, asked), state.resources.roster.height
    share = f" ({percent(found.height / total)})" if 0 < found.height < total else ""
    past = " A past illness counts." * bool(asked.having or asked.any_of or asked.without)
    text = f"Of the cohort's {total:,} patients, {found.height:,}{share} are {asked.in_words(state)}.{past}"
    lines = [Line(text=text if asked != Filters() else f"The cohort has {total:,} patients.")]
    state.listed = tuple(found["patient_id"][:_IDS_SHOWN])
    if found.height:
        ages, sexes = found["age"].drop_nulls().to_numpy(), found["sex"].to_list()
        text = f"Women: {sexes.count('female'):,}. Men: {sexes.count('male'):,}. Died: {found['died'].sum():,}."
        text += (
            f" The mean age is {ages.mean():.0f} and the median {np.median(ages):g}, from {ages.min()} to {ages.max()}."
            if len(ages)
            else ""
        )
        some = f"The first {_IDS_SHOWN}" if found.height > _IDS_SHOWN else "They are"
        lines += [Line(text=text), Line(text=f"{some}: {', '.join(state.listed)}.")]
        if state.current and state.current.position is not None:
            aged = "" if state.current.record.age is None else f", aged {state.current.record.age},"
            is_among = state.current.id in found["patient_id"]
            lines.append(Line(text=f"The open patient{aged} is {'' if is_among else 'not '}among them."))
    return Result(lines=[*lines, *_by_group_alone(state, asked, found["patient_id"]), *_unknown(state, asked)])


@tool("Ranking the cohort")
async def patients_at_risk(state: ChatState, asked: AtRiskArguments) -> Result:
    """The patients of the cohort who are most, or least, at risk of a disease. It takes the filters of `cohort`."""
    disease, resources = state.discuss(asked.disease), state.resources
    fitting = _fitting(state, asked)["patient_id"]
    if not (disease.target and resources.predictor):
        reason = f"No model is fitted for {disease.name}" if resources.predictor else "No risk model is loaded"
        return Result(
            lines=[Line(text=f"{reason}, so I cannot rank patients. `kgtrace fit` makes one, to pass as --risk.")]
        )
    if lines := other_time(state, asked):
        return Result(lines=lines)
    standing, column, listed = resources.standing, resources.column(disease.target), list[str]()
    risks, (sign, most) = standing.risks[:, column], (-1, "Most") if asked.order == "highest" else (1, "Least")
    fits = pl.Series(standing.ids, dtype=pl.String).is_in(fitting.implode()).to_numpy() & (
        risks * 100 > (asked.above or -1)
    )
    for kind, heading in (
        ("new onset", f"{most} at risk of {disease.name} as a new onset"),
        ("again", f"{most} likely to have it coded again"),
    ):
        rows = np.flatnonzero(fits & (standing.had[:, column] == (kind == "again")) & (asked.kind in (None, kind)))
        lines += [Line(text=f"{heading}, of {len(rows):,} who fit:")] * bool(len(rows))
        count = asked.limit if kind == (asked.kind or "new onset") else min(asked.limit, _AGAIN_SHOWN)
        for row in rows[np.argsort(sign * risks[rows], kind="stable")[:count]]:
            patient = resources.patient(standing.ids[row])
            record, breakdown = patient.record, resources.breakdowns(patient)[disease.target.key]
            listed.append(patient.id)
            about = "".join(f", {fact}" for fact in (record.sex, record.age) if fact is not None)
            text = f"{len(listed)}. Patient {patient.id}{about}: {beside_reference(breakdown.risk, breakdown)}."
            lines.append(
                Line(text=text, cites=[state.risk(disease.target, breakdown, record, patient.id)], bullet=True)
            )
    state.listed = tuple(listed)
    if listed and state.current and state.current.position is not None:
        lines.append(Line(text=f"The open patient is {'' if state.current.id in listed else 'not '}among those shown."))
    closing = f"{meaning(state)} "
    closing += "Each patient is taken at the end of their record, and those who have died are left out."
    return Result(
        lines=[*(lines or [Line(text="No living patient fits.")]), Line(text=closing), *_unknown(state, asked)]
    )
