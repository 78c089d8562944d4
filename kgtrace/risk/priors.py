"""What the model believes before it sees a label, and how far labels may move it. All is in log-odds.

These were set on the training and validation patients of the UCI diabetes and MEPS cohorts.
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
    "any code": -0.03,
    "chronic": 0.05,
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
    "known rate": Prior(0.5, 0.3, 0),
    "known age": Prior(0.7, 0.25, 0.15),
    "known sex": Prior(0.9, 0.15, 0.1),
    "known factors": Prior(1, 0.25, 0.2),
    **{name: Prior(mean, 0.5, 0.2) for name, mean in _HISTORY.items()},
    **{name: Prior(mean, 0.1, 0.03) for name, mean in _CODES.items()},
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
    "any code": PRIORS["any code"]._replace(mean=0),
}

# The log of the yearly rate at which the intercept is its mean.
USUAL_LEVEL = -5
# Risk factors partly tell the same thing, so n of one size count as n to the power of 1 minus this.
OVERLAP = 0.3

# The spread of the weight of each of `readings.FEATURES`, if there is one test. It falls as their fourth root.
TEST_SPREADS = (0.25, 0.3, 0.15, 0.15)
TESTS_CARRIED_OVER = 0.5
# The spread of a weight that the codes of one group share, and of one along their titles' meanings.
GROUP_SPREADS = {"code": 0.1, "category": 0.1, "block": 0.07, "ccs": 0.1, "body system": 0.07, "node": 0.08}
MEANING_SPREAD = 0.15
# Relative to those: a code's effect on all targets, its further effect once the target has been coded,
# and the differences among a target's own codes.
ACROSS_TARGETS = 0.5
ONCE_CODED = 0.3
OWN_CODES = 0.5
# What is left of a code's effect on a new onset once the target has been coded.
CARRIED_OVER = 0.25
# Which diseases go together in one patient is a guide while labels are few, so it weighs as this many at most.
# It is no guide over a stated time. It compares patients with as many visits, and where each illness makes one visit,
# as in a registry, any two illnesses then seem to exclude each other.
COMPANION_PATIENTS = 400
COMPANION_SPREADS = (2, 2, 0.05)
