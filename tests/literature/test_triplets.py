import math

import pytest

from kgtrace.literature.abbreviations import long_forms
from kgtrace.literature.confidence import confidence_of, parts_of
from kgtrace.literature.papers.paper import Citation, Paper, Passage
from kgtrace.literature.stance import stance_of
from kgtrace.literature.triplets import triplets_of
from tests.support.papers import marked

NO_FINDING = [
    "[Smoking] was not associated with [depression].",
    "There was no association between [smoking] and [depression].",
    "No significant effect of [folate] on [depression] was found.",
    "Neither [smoking] nor obesity predicted [depression].",
    "[Smoking] was associated with anxiety but not with [depression].",
    "Obesity, but not [smoking], raised the risk of [depression].",
    "Obesity raised the risk of [depression], whereas [smoking] did not.",
    "[Smoking] was unrelated to [depression].",
    "[Folate] failed to improve [depression].",
    "[Folate] didn\u2019t reduce [depression].",
    "[Folate] was ineffective in [depression].",
    "[Folate] was no better than placebo in reducing [depression].",
    "[Folate] improved [depression] to a degree similar to placebo.",
    "We found little evidence that [smoking] causes [depression].",
    "The link between [smoking] and [depression] was non-significant.",
    "[Smoking] was associated with [depression], but this was not significant after adjustment.",
    "[Smoking] was associated with [depression]; however, the association disappeared in twins.",
    "[Smoking] raised the odds of [depression] (OR 1.2, 95% CI 0.8-1.9).",
    "[Folate] reduced [depression] (p = 0.41).",
    "Whether [smoking] causes [depression] is unknown.",
    "We examined the association of [smoking] with [depression].",
    "Does [folate] improve [depression]?",
    "[Folate] improved people without [depression].",
    "Our data refute a role of [smoking] in [depression].",
]


@pytest.mark.parametrize("relation", ["risk_factor_of", "associated_with", "treatment_for", "characteristic_of"])
def test_what_a_sentence_denies_or_only_asks_is_never_affirmed(relation):
    stances = {text: stance_of((s := marked(text)).text, *s.entities, relation) for text in NO_FINDING}
    assert [text for text, stance in stances.items() if stance in ("affirmed", "hedged", "lowered")] == []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("[Smoking] was associated with [anxiety] but not with depression.", "affirmed"),
        ("[Obesity], but not smoking, raised the risk of [depression].", "affirmed"),
        (
            "[Smoking] not only harms the lungs, it raises the risk of [depression] (OR 2.1, 95% CI 1.4-3.0).",
            "affirmed",
        ),
        ("[Smoking] may cause [depression].", "hedged"),
        ("[Exercise] was associated with a lower risk of [depression].", "lowered"),
        ("[Smoking] was not associated with [depression].", "null"),
    ],
)
def test_a_denial_reaches_no_further_than_its_clause(text, expected):
    assert stance_of((sentence := marked(text)).text, *sentence.entities, "risk_factor_of") == expected


def test_a_side_effect_is_no_treatment_and_a_trials_title_is_no_finding():
    texts = ("One patient on [lithium] experienced [tremor].", "[Mentors] to reduce [gout]: a randomised trial")
    assert [stance_of((s := marked(t)).text, *s.entities, "treatment_for") for t in texts] == ["unclear", "asked"]


def triplets(*sentences, title=None):
    passage = Passage(part="abstract", text="x")
    return triplets_of(Paper(title=title, passages=[passage]), [(sentence, passage) for sentence in sentences])[0]


def test_short_forms_places_degrees_and_conditions_go_to_their_triplet():
    [found] = triplets(
        marked("We studied major depressive disorder (MDD)."),
        marked(
            "Among older women, [atrophy|signs] of the [hippocampus|region] predicted [severe MDD] in [epilepsy].",
            (0, "located_in", 1),
            (0, "risk_factor_of", 2),
            (2, "occurs_in", 3),
        ),
    )
    assert (found.head.attributes, found.tail.name) == (("in hippocampus",), "major depressive disorder")
    assert (found.tail.attributes, found.conditions) == (("severe",), ("epilepsy", "older adults", "women"))
    assert long_forms([marked("The risk was high (see below) in 2010 (n = 4).")]) == {}


def test_a_trial_that_found_nothing_is_not_cited_for_its_hope():
    hope, aim, result = (
        marked(text, (0, "treatment_for", 1))
        for text in ("[Folate] may improve [gout].", "[Folate] for [gout]: a trial", "[Folate] did not improve [gout].")
    )
    found = triplets(hope, aim, result, title="Folate in rats")
    assert [(t.relation, t.conditions) for t in found] == [
        ("studied_to_treat", ("animals",)),
        ("not treatment_for", ("animals",)),
    ]


def test_confidence_is_the_published_sum_with_its_two_corrections():
    papers = [Citation(id="1", journal="The Lancet (London)", year=2018), Citation(id="2", year=2020)]
    by_hand = (
        0.9 + 0.8 * (1 - math.exp(-1)) + 0.6 * (1 - math.exp(-0.55)) + 0.4 * (1 - math.exp(-0.8)) + 0.2 * math.exp(-0.3)
    )
    assert confidence_of(parts_of(0.9, papers, 0, {"lancet": 4}, 2023)) == pytest.approx(by_hand)
    assert confidence_of(parts_of(0.9, papers, 2, {"lancet": 4}, 2023)) == pytest.approx(
        by_hand - 0.5 * (1 - math.exp(-0.2))
    )
    assert "journal" not in parts_of(0.9, papers, 0, {}, 2023)
