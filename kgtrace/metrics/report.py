"""Scores for a table of predictions: per target and macro, for new onset, recurrence and all cases."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from kgtrace.metrics.censoring import weights_apart
from kgtrace.metrics.scores import Floats, hides_too_many, score_decisions, score_probabilities
from kgtrace.schema import Frozen

RESAMPLES = 500
# Resamples of fewer are so alike that their interval would claim a precision that is not there.
FEWEST_PATIENTS = 5
# A null `label` is unknown, a null `probability` missing, and a null `decision` a case that failed.
PREDICTIONS = pl.Schema(
    {
        "patient_id": pl.String,
        "target": pl.String,
        "label": pl.Boolean,
        "probability": pl.Float64,
        "decision": pl.Boolean,
        "already_has": pl.Boolean,
    }
)
# Traces also say whether a coarse code is what `hides` the label, and whether the record left the case `undecided`.
# With a horizon, follow-up has an `ending` after some `days`. A case that was lost has no label, and still counts.
# A case stands for `weight` cases where others were over-sampled.
_FURTHER = {
    "hides": pl.Boolean(),
    "undecided": pl.Boolean(),
    "days": pl.Int32(),
    "ending": pl.String(),
    "weight": pl.Float64(),
}
OF_TRACES = pl.Schema([*PREDICTIONS.items(), *_FURTHER.items()])
Draws = dict[str, Floats]


class Figure(Frozen):
    """A value with its 95% interval. There is none where too few patients allow one."""

    value: float
    low: float | None = None
    high: float | None = None

    def __str__(self) -> str:
        return f"{self.value:.3f}" + ("" if self.low is None else f" ({self.low:.3f} to {self.high:.3f})")


class TargetScores(Frozen):
    cases: int
    positives: int
    scores: dict[str, Figure]


class Scores(Frozen):
    """`left_out` gives the reason for each target that the macro mean lacks."""

    macro: dict[str, Figure]
    targets: dict[str, TargetScores]
    left_out: dict[str, str]


class Evaluation(Frozen):
    """`undecided`, `failed` and `no_probability` count labelled cases. Each is left out of what it lacks.

    Cases that were `lost` before the horizon are not `unlabelled`: those who stayed are weighed to stand for them.
    """

    cases: int
    patients: int
    unlabelled: int
    lost: int = 0
    undecided: int = 0
    failed: int
    no_probability: int
    new_onset: Scores
    recurrence: Scores
    all_cases: Scores


class Resamples:
    """Patients drawn with replacement. Draw 0 is the cohort itself. Arms that share these can be paired."""

    def __init__(self, patient_ids: Iterable[str], count: int = RESAMPLES) -> None:
        self.ids = pl.Series(sorted(set(patient_ids)), dtype=pl.String)
        size, random = len(self.ids), np.random.default_rng(0)
        draws = (
            np.bincount(random.integers(size, size=size), minlength=size)
            for _ in range(count * (size >= FEWEST_PATIENTS))
        )
        self.weights = np.column_stack([np.ones(size), *draws])


@dataclass(frozen=True)
class Drawn:
    """Each score at each draw, for the targets that can be scored."""

    targets: dict[str, Draws]
    counts: dict[str, tuple[int, int]]
    left_out: dict[str, str]

    @property
    def macro(self) -> Draws:
        """A draw in which a target has one class is the mean of the other targets."""
        names = dict.fromkeys(name for draws in self.targets.values() for name in draws)
        return {name: mean_of([draws[name] for draws in self.targets.values() if name in draws]) for name in names}

    def scores(self) -> Scores:
        targets = {
            key: TargetScores(cases=self.counts[key][0], positives=self.counts[key][1], scores=figures(draws))
            for key, draws in self.targets.items()
        }
        return Scores(macro=figures(self.macro), targets=targets, left_out=self.left_out)


def evaluate(predictions: pl.DataFrame, min_positives: int = 1) -> Evaluation:
    labelled, resamples = predictions.drop_nulls("label"), Resamples(predictions["patient_id"])
    decided = labelled.filter(~_flag(labelled, "undecided"))
    new, again, every = draw_kinds(predictions, resamples, min_positives)
    lost = int((_whole(predictions)["ending"] == "lost").sum())
    return Evaluation(
        cases=predictions.height,
        patients=len(resamples.ids),
        unlabelled=predictions.height - labelled.height - lost,
        lost=lost,
        undecided=labelled.height - decided.height,
        failed=decided["decision"].null_count(),
        no_probability=decided["probability"].null_count(),
        new_onset=new.scores(),
        recurrence=again.scores(),
        all_cases=every.scores(),
    )


def draw_kinds(predictions: pl.DataFrame, resamples: Resamples, min_positives: int = 1) -> tuple[Drawn, Drawn, Drawn]:
    """New onset, recurrence and all cases. The first two are of the targets that the last can score."""
    every = draw_scores(predictions, resamples, min_positives)
    if not predictions["already_has"].any():
        return every, Drawn({}, {}, {}), every
    scored = predictions.filter(pl.col("target").is_in(list(every.targets)))
    new, again = (draw_scores(scored.filter(already_has=had), resamples) for had in (False, True))
    return new, again, every


def with_worth(cases: pl.DataFrame) -> pl.DataFrame:
    """The labelled cases of one target, each with its `worth`: how many it stands for, the lost among them."""
    if "worth" in cases:
        return cases.drop_nulls("label")
    cases = _whole(cases).filter(pl.col("label").is_not_null() | (pl.col("ending") == "lost"))
    ending, had = cases["ending"].fill_null("horizon"), cases["already_has"].fill_null(False).to_numpy()
    lost, reached = ((ending == kind).to_numpy() for kind in ("lost", "horizon"))
    days, sizes = cases["days"].fill_null(0).to_numpy(), cases["weight"].fill_null(1).to_numpy()
    return cases.with_columns(worth=weights_apart(days, lost, reached, had, sizes=sizes)).drop_nulls("label")


def draw_scores(predictions: pl.DataFrame, resamples: Resamples, min_positives: int = 1) -> Drawn:
    drawn = Drawn({}, {}, {})
    numbered = _whole(predictions).with_columns(patient=resamples.ids.search_sorted(predictions["patient_id"]))
    for (key,), cases in numbered.group_by("target", maintain_order=True):
        is_coarse = hides_too_many(int(cases["label"].sum()), hidden := int(_flag(cases, "hides").sum()))
        is_cut_short = (cases["ending"] == "lost").any() and not (cases["ending"] == "horizon").any()
        cases = with_worth(cases.filter(~_flag(cases, "undecided")))
        drawn.counts[key] = (cases.height, int(cases["label"].sum()))
        coarse = f"coarse codes hide the outcome of {hidden:,} cases, without which any score would be biased"
        short = "nobody without it was followed to the horizon" if is_cut_short else None
        if reason := coarse if is_coarse else short or _why_unscorable(cases, min_positives):
            drawn.left_out[key] = reason
            continue
        draws: Draws = {}
        for column, score in (("probability", score_probabilities), ("decision", score_decisions)):
            given = cases.drop_nulls(column)
            if not (reason := _why_unscorable(given, 1)):
                labels, values, patients = (given[name].to_numpy() for name in ("label", column, "patient"))
                draws |= score(labels, values, patients, resamples.weights, given["worth"].to_numpy())
            elif cases.height and numbered[column].is_not_null().any():
                drawn.left_out[key] = f"{reason} among those with a {column}"
        if draws:
            drawn.targets[key] = draws
        else:
            drawn.left_out.setdefault(key, "every case failed")
    return drawn


def _whole(cases: pl.DataFrame) -> pl.DataFrame:
    return cases.with_columns(pl.lit(None, kind).alias(name) for name, kind in _FURTHER.items() if name not in cases)


def _flag(cases: pl.DataFrame, name: str) -> pl.Series:
    return _whole(cases)[name].fill_null(False)


def _why_unscorable(cases: pl.DataFrame, min_positives: int) -> str | None:
    positives = int(cases["label"].sum())
    if not cases.height:
        return "no labelled case"
    if positives in (0, cases.height):
        return f"no {'negative' if positives else 'positive'} case"
    return f"{positives} positive cases, of the {min_positives} needed" if positives < min_positives else None


def mean_of(rows: Sequence[Floats]) -> Floats:
    """Over those that are defined."""
    defined = (~np.isnan(np.array(rows))).sum(axis=0)
    mean: Floats = np.nansum(np.array(rows), axis=0) / np.where(defined, defined, np.nan)
    return mean


def figure(draws: Floats) -> Figure:
    others = draws[1:][~np.isnan(draws[1:])]
    low, high = np.percentile(others, [2.5, 97.5]).tolist() if len(others) else (None, None)
    return Figure(value=draws[0], low=low, high=high)


def figures(draws: Mapping[str, Floats]) -> dict[str, Figure]:
    return {name: figure(values) for name, values in draws.items() if not np.isnan(values[0])}


def mean_figure(values: Sequence[float], patient_ids: Sequence[str]) -> Figure:
    """The mean of a value that each case has."""
    resamples = Resamples(patient_ids)
    patients = resamples.ids.search_sorted(pl.Series(patient_ids)).to_numpy()
    return figure((np.bincount(patients, values) @ resamples.weights) / (np.bincount(patients) @ resamples.weights))
