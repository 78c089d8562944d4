"""The risk model as it is before any label: what is known of each target, and the priors' means."""

from collections.abc import Sequence

import numpy as np
from scipy.special import expit

from kgtrace.cohort.design import Design
from kgtrace.cohort.targets import Target
from kgtrace.epidemiology.exposures import YEAR
from kgtrace.epidemiology.known import Known
from kgtrace.metrics.scores import Floats
from kgtrace.risk import priors
from kgtrace.risk.card import Card, TargetCard
from kgtrace.risk.comorbidity import Comorbidities
from kgtrace.risk.descriptions import TIES, Describer, chronic_shares
from kgtrace.risk.histories import TERMS
from kgtrace.risk.model import Fit, RiskModel
from kgtrace.risk.readings import Scales
from kgtrace.risk.reference import likeness, no_references
from kgtrace.risk.weights import Weights

# A new onset is Yes from this many times the rate of the middle-aged, and never under the least.
_TIMES_THE_RATE, _LEAST_YES = 4, 0.05
# A chronic illness that is coded now is coded at the next visit about two times in three, and an acute one seldom.
_RECURRENCE = {"ever, if chronic": 1.5, "recent share, if chronic": 1.0}
_RECURRENCE_SHIFT, _RECURRENCE_YES = -2.2, 0.35
# The risk factors of the usual person, whom an incidence describes, multiply the odds by about this much in logs.
_USUAL_FACTORS = 0.2


def prior_model(targets: Sequence[Target], known: Known, design: Design) -> RiskModel:
    """It reads no patient, and needs no embedder. Its level is that of the general population."""
    count, named = len(targets), priors.OVER_TIME if design.followed else priors.PRIORS
    # The level is set apart for each kind of case.
    means = {name: prior.mean for name, prior in named.items()} | _RECURRENCE
    means |= dict.fromkeys(("intercept", "known rate", "chronic"), 0)
    terms, ties = (np.tile([float(means[name]) for name in names], (count, 1)) for names in (TERMS, TIES))
    unlearnt = np.zeros((3, 0, count))
    weights = Weights(terms, ties, np.zeros(count), unlearnt, unlearnt, np.zeros((0, count)))
    years = (design.horizon - design.min_gap) / YEAR if design.followed and design.horizon else 1
    rates = np.exp(np.nan_to_num(known.levels, nan=priors.USUAL_LEVEL - 2)) * max(years, 1 / YEAR)
    levels = np.log(np.expm1(rates))
    first = means["first visit"]
    lines = np.ones((2, count, 2))
    lines[0, :, 1], lines[1, :, 1] = levels - _USUAL_FACTORS - first, _RECURRENCE_SHIFT - first
    none, no_codes = np.zeros(count, int), np.zeros((0, count), int)
    counts = Comorbidities(none, none, no_codes, no_codes)
    fit = Fit(weights, counts, np.zeros(terms.shape), np.zeros((2, count)), np.zeros(count), lines)
    new = np.maximum(expit(levels + np.log(_TIMES_THE_RATE)), _LEAST_YES).round(3)
    unknown = dict.fromkeys(("pairs", "positives", "base_rate", "threshold_from", "auroc"))
    card = Card(
        protocol="patient",
        graph="",
        embedder="",
        training_pairs=0,
        training_patients=0,
        validation_pairs=0,
        codes=0,
        is_bounded=True,
        sources=known.sources,
        is_prior=True,
        targets={
            target.key: TargetCard.model_validate(unknown | {"threshold": threshold, "comorbidity_edges": 0})
            for target, threshold in zip(targets, new.tolist(), strict=True)
        },
        definitions=targets,
        visits=design,
    )
    courses = np.array([{"chronic": 1, "acute": 0}.get(target.course or "", np.nan) for target in targets])
    chronic = np.where(np.isnan(courses), chronic_shares(targets), courses)
    thresholds, references = np.array([new, np.full(count, _RECURRENCE_YES)]), no_references(count)
    described, scales = Describer(targets, None).describe({}), Scales([], np.zeros((0, 3)))
    return RiskModel(card, described, [], chronic, None, fit, None, scales, thresholds, references, known)


def known_references(model: RiskModel, ages: Floats, sexes: Sequence[str | None]) -> Floats:
    """People by targets: a prior model's risk of new onset for the usual person of each age and sex."""
    fit = model.fits[0]
    means, (age, sex) = (
        dict(zip(TERMS, fit.weights.terms.T, strict=True)),
        model.known.by_age_and_sex(ages, sexes),
    )
    level = fit.lines[0, :, 1] + _USUAL_FACTORS + means["first visit"]
    own = means["known age"] * age + means["known sex"] * sex + means["age"] * likeness(ages, sexes)[:, [1]]
    references: Floats = expit(level + own)
    return references
