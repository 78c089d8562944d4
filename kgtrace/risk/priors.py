"""What the model believes before it sees a label, and how far labels may move it. All is in log-odds.

These were set on the training and validation patients of the UCI diabetes cohort and of the two MEPS cohorts.
"""

from typing import NamedTuple


class Prior(NamedTuple):
    """A weight is `mean`, plus a part that all targets share, plus a target's own. Both are standard deviations."""

    mean: float
    shared: float
    own: float


_HISTORY = {
    "ever": 1.0,
    "now": 0.8,
    "before": 0,
    "at the last visit": 0,
    "now and before": 0,
    "earlier visits with it": 0.4,
    "visits without it": -0.2,
    "recent share": 0.6,
    "visits and never": -0.4,
    "first visit": -0.2,
    "first visit and now": 0,
    "ever, if chronic": 0.5,
    "recent share, if chronic": 0.5,
}
_CODES = {
    "chronic": 0.02,
    "same body system": 0.1,
    "same block": 0.1,
    "same ccs": 0,
    "title like its name": 0.3,
    "title like its codes": 0.5,
    "comorbidity": 0,
}
_GRAPH = {"hierarchy walk": 0.12, "shared genes": 0.1, "shared features": 0.1}
PRIORS = {
    "intercept": Prior(-3.5, 3, 1.5),
    **dict.fromkeys(("age", "male"), Prior(0, 0.2, 0.2)),
    **dict.fromkeys(("age unknown", "sex unknown"), Prior(0, 0.1, 0.1)),
    **dict.fromkeys(("years under 40", "years over 70"), Prior(0, 0.2, 0.1)),
    **dict.fromkeys(("age, once coded", "male, once coded"), Prior(0, 0.2, 0.1)),
    "number of diagnoses": Prior(0.15, 0.3, 0.1),
    "known rate": Prior(0.5, 0.3, 0),
    "known age": Prior(0.65, 0.25, 0.08),
    "known sex": Prior(0.85, 0.1, 0.1),
    "known factors": Prior(1.2, 0.15, 0.1),
    **{name: Prior(mean, 0.5, 0.2) for name, mean in _HISTORY.items()},
    **{name: Prior(mean, 0.1, 0.03) for name, mean in _CODES.items()},
    # Narrow, or every code would take the credit or the blame for a record's length.
    "any code": Prior(0, 0.01, 0.01),
    **{name: Prior(mean, 0.05, 0.03) for name, mean in _GRAPH.items()},
    # Wider, since its worth depends on the graph: one with risk factors says more than PrimeKG's hierarchy.
    "best path": Prior(0.1, 0.2, 0.03),
}
# Over a stated time, age matters more than at one visit, and a record's length should not take its codes' credit.
OVER_TIME = PRIORS | {
    "age": Prior(0.3, 0.4, 0.3),
    **dict.fromkeys(("years under 40", "years over 70"), Prior(0, 0.4, 0.3)),
    "male": Prior(0, 0.3, 0.25),
    **dict.fromkeys(("visits and never", "first visit"), Prior(0, 0.05, 0.03)),
}

# The log of the yearly rate at which the intercept is its mean.
USUAL_LEVEL = -5
# The weight, with no label to learn it from, of a code beside which coders do not use the target's own.
DISPLACED = -1.5
# Risk factors partly tell the same thing, so n of one size count as n to the power of 1 minus this.
OVERLAP = 0.3

# The spread of the weight of each of `readings.FEATURES`, if there is one test. It falls as their fourth root.
TEST_SPREADS = (0.25, 0.3, 0.15, 0.15)
TESTS_CARRIED_OVER = 0.5
# The spread of a weight that the codes of one group share, and of one along their titles' meanings.
GROUP_SPREADS = {"code": 0.1, "category": 0.1, "block": 0.07, "ccs": 0.1, "body system": 0.07, "node": 0.08}
MEANING_SPREAD = 0.15
# Both shrink by this where the prior knows who gets a disease, and the records have ages: less is then left to learn.
LEFT_TO_LEARN = 0.7
# They were set on records with up to this many diagnoses. With more, they shrink so that the sum varies no more.
SHORT_RECORD = 6
# Relative to those: a code's effect on all targets, its further effect once the target has been coded,
# and the differences among a target's own codes.
ACROSS_TARGETS = 0.2
ONCE_CODED = 0.3
OWN_CODES = 0.5
# What is left of a code's effect on a new onset once the target has been coded.
CARRIED_OVER = 0.25
# Which diseases go together in one patient is a guide while labels are few, so it weighs as this many at most.
# It is no guide over a stated time. It compares patients with as many visits, and where each illness makes one visit,
# as in a registry, any two illnesses then seem to exclude each other.
COMPANION_PATIENTS = 400
# It has these terms of its own, so that a code's weight gets no credit for the size of a record or for what is known.
COMPANION = {
    "intercept": Prior(-2, 2, 2),
    "visits": Prior(0, 1, 0.5),
    "codes": Prior(0, 0.3, 0.03),
    "age": Prior(0, 0.3, 0.3),
    "male": Prior(0, 0.3, 0.3),
    "known age and sex": Prior(1, 0.3, 0.2),
    "known factors": Prior(1, 0.5, 0.3),
}
