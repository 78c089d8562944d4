import pytest

from kgtrace.literature.ratios import ratios_in
from tests.literature.test_triplets import triplets
from tests.support.papers import marked


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("(OR 2.1, 95% CI 1.4-3.0)", ("odds ratio", 2.1, 1.4, 3.0)),
        (
            "(adjusted hazard ratio [aHR] = 0\u00b775; 95% confidence interval [CI], 0\u00b76 to 0\u00b79)",
            ("hazard ratio", 0.75, 0.6, 0.9),
        ),
        ("( or = 1 . 52 , 95 % ci : 1 . 1 - 2 . 05 )", ("odds ratio", 1.52, 1.1, 2.05)),
        ("(RR [95% CI] 3 [2, 4.5])", ("relative risk", 3, 2, 4.5)),
        ("the risk ratio for gout was 1.8 (p = 0.01; CI .9\u20132.7).", ("relative risk", 1.8, 0.9, 2.7)),
        ("(HR 1.3, p < 0.01)", ("hazard ratio", 1.3, None, None)),
        ("(OR 2.1, 99% CI 1.2-3.6)", ("odds ratio", 2.1, None, None)),
        ("(OR 2.1, 95% CI 2.4-3.0)", None),
        ("(OR 165, 95% CI 159-171)", None),
        ("(OR 2,1, 95% CI 1,4-3,0)", None),
        ("a dose of 2.5 or 3.5 mg, an HR of 72 and RR 16.5 bpm", None),
    ],
)
def test_a_ratio_is_read_with_its_interval(text, expected):
    effects = [ratio.effect for ratio in ratios_in(text) if ratio.effect]
    assert [(e.measure, e.value, e.low, e.high) for e in effects] == ([expected] if expected else [])


@pytest.mark.parametrize(
    ("text", "pairs", "expected"),
    [
        ("[Gout] raised the risk of [depression] (OR 2.1, 95% CI 1.4-3.0).", [(0, 1)], [2.1]),
        ("[Gout] raised the risk of [depression] after adjusting for [age] and [pain] (HR 1.5).", [(0, 1)], [1.5]),
        ("[Exercise] was associated with a lower risk of [depression] (RR 0.7).", [(0, 1)], [0.7]),
        ("[Gout] was not associated with [depression] (OR 1.1, 95% CI 0.8-1.5).", [(0, 1)], [1.1]),
        ("[Gout] (OR 2.1) and [asthma] (OR 1.4) predicted [depression].", [(0, 2), (1, 2)], [2.1, 1.4]),
        ("[Gout] predicted [anxiety] (OR 2.1) and [depression] (OR 1.4).", [(0, 1), (0, 2)], [2.1, 1.4]),
        ("[Gout] predicted [anxiety] (OR 2.1) and [depression].", [(0, 1), (0, 2)], [None, None]),
        ("[Gout] and [asthma] predicted [depression] (OR 2.1).", [(0, 2)], [None]),
        ("[Gout] predicted [anxiety] and [depression] (OR 2.1 and OR 1.4, respectively).", [(0, 2)], [None]),
        ("[Gout] predicted [depression] in the young (OR 2.1) and in the old (OR 1.4).", [(0, 1)], [None]),
        ("[Gout] predicted [depression] (OR 2.1 at first and 1.4 later).", [(0, 1)], [None]),
        ("[Gout] predicted [depression], which shortened [life] (HR 2.1).", [(0, 1)], [None]),
        ("[Gout] predicted [depression], and so did living alone (OR 2.1).", [(0, 1)], [None]),
        ("[Gout] predicted [pain] (OR 2.1), and [mania] or [depression] (OR 1.4).", [(0, 1), (0, 3)], [2.1, None]),
        ("[Gout] predicted [depression] (OR 0.4).", [(0, 1)], [None]),
    ],
)
def test_a_ratio_goes_only_to_the_pair_that_it_measures(text, pairs, expected):
    found = triplets(marked(text, *((head, "risk_factor_of", tail) for head, tail in pairs)))
    assert [triplet.effect and triplet.effect.value for triplet in found] == expected
