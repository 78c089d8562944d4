"""The chat must not guess: what it cannot account for gets a question back."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kgtrace.agents.routing.amounts import read_amount
from kgtrace.tools.glossary import glossary
from tests.support.chats import PATIENT, asked, calls_of

QUESTIONS = [
    "what is her risk of pneumonia",
    "does she have gout",
    "which patients have gout",
    "why is her risk of shock high",
    "what if she had asthma",
    "how many visits has she had",
]


@given(
    st.sampled_from(QUESTIONS),
    st.sampled_from(["refractory", "postpartum", "zorblat", "7.25", "bilateral"]),
    st.integers(0, 9),
)
def test_a_word_that_is_not_accounted_for_is_named_and_nothing_is_answered(service, question, word, place):
    words = question.split()
    words.insert(place, word)
    assert asked(service.converse(PATIENT), question).outcome == "answered"
    answer = asked(service.converse(PATIENT), " ".join(words))
    assert (answer.outcome, answer.tool_calls, word in answer.text) == ("asked", (), True)
    assert answer.options


def test_an_answer_starts_with_its_patient_and_its_reading_and_a_correction_is_told(talk):
    answer = asked(talk, "risk of pnuemonia")
    assert answer.lines[0].text == f"Patient {PATIENT}. I read this as: the risk of pneumonia."
    assert answer.notices == ('I took "pnuemonia" for "pneumonia".',)


def test_the_nearest_reading_is_offered_and_can_be_chosen(talk):
    offer = asked(talk, "what is her risk of pneumonia this winter").options[0]
    assert (offer, calls_of(asked(talk, offer))) == ("The risk of pneumonia", [("risk", "pneumonia")])


@pytest.mark.parametrize(
    ("question", "said", "unsaid"),
    [
        ("does she have hyperthyroidism?", "Hyperthyroidism is not coded", "E03.9"),
        ("risk of acute kidney disease", "No model is fitted for acute kidney injury", "%, against"),
        ("risk of type 1 diabetes", "No model is fitted for type 1 diabetes", "%, against"),
        ("What is her 5-year risk of CKD?", "no risk within 5 years", "%"),
        ("what does base rate mean?", "The share of all cases", "[R"),
        ("what is her creatinine", "no measurements", "not coded"),
        ("is she on a statin?", "cannot tell", "not among"),
    ],
)
def test_it_never_answers_for_another_disease_or_time_and_unknown_is_not_no(talk, question, said, unsaid):
    text = asked(talk, question).text
    assert (said in text, unsaid in text) == (True, False), text


def test_a_rank_picks_that_item_and_lowest_is_lowest(talk):
    highest = [citation for citation in asked(talk, "top risks").citations if citation.kind == "risk"]
    assert asked(talk, "explain number 2").disease == highest[1].label
    every, lowest = (
        asked(talk, question).citations for question in ("list all her new risks", "which is the lowest risk?")
    )
    assert lowest[0].risk == min(citation.risk for citation in every) < highest[0].risk


def test_a_factor_is_weighed_in_the_risk_under_discussion(talk):
    answer = asked(talk, "why is she at risk of pneumonia?", "is the COPD the main driver?")
    [risk] = [citation for citation in answer.citations if citation.kind == "risk"]
    [factor] = [factor.odds_ratio for factor in risk.factors if "J44.9" in factor.name]
    assert (risk.label, f"multiplies the odds by {factor:.2f}" in answer.lines[1].text) == ("pneumonia", True)


def test_what_ifs_add_up_and_can_be_undone(talk):
    asked(talk, "risk of pneumonia", "what if she did not have diabetes?")
    steps = {
        "and without the COPD as well?": {"remove": ["diabetes", "copd"]},
        "and if she were 90?": {"remove": ["diabetes", "copd"], "age": 90},
        "put the diabetes back": {"remove": ["copd"], "age": 90},
        "what if she had gout?": {"add": ["gout"]},
    }
    for question, changes in steps.items():
        assert asked(talk, question).tool_calls[0].arguments == changes | {"disease": "pneumonia"}


@pytest.mark.parametrize(
    ("typed", "codes"),
    [
        ("70 year old man with hypertension, no diabetes, never smoked", ["I10"]),
        ("55F, gout, denies COPD, family history of MI", ["M109", "Z8249"]),
        ("60 yo woman with gout, no asthma, COPD or diabetes, but hypertension", ["M109", "I10"]),
    ],
)
def test_a_typed_in_patient_lacks_what_is_denied_and_what_is_a_relatives(service, typed, codes):
    conversation = service.converse()
    asked(conversation, typed)
    assert [event.code for event in conversation.state.patient.record.events] == codes


@pytest.mark.parametrize(
    "questions",
    [
        ("risk of pneumonia", "does she have zorblatosis?", "why?"),
        ("which patients have zorblatosis?", "how many of those have gout?"),
        ("does she have gout?", "why?"),
    ],
)
def test_that_is_never_something_older_than_the_last_question(talk, questions):
    assert asked(talk, *questions).outcome == "asked"


def test_an_aside_is_set_apart_and_said_to_be(talk):
    answer = asked(talk, "I am covering for a colleague. What is her risk of shock?")
    assert (calls_of(answer), "covering" in answer.notices[0]) == ([("risk", "shock")], True)


@pytest.mark.parametrize(
    ("phrase", "meant"),
    [
        ("in the past 2 years", ("period", {"last_days": 730})),
        ("5 year", ("horizon", 1826)),
        ("older than 70", ("age_range", (71, None))),
        ("65 or older", ("age_range", (65, None))),
        ("the second admission", ("period", {"visits": (2,)})),
        ("2150-02-30", None),
    ],
)
def test_amounts(phrase, meant):
    assert read_amount(phrase) == meant


def test_every_term_of_the_glossary_can_be_asked_for(talk):
    for term, entry in glossary().items():
        assert entry in asked(talk, f"what does {term} mean?").text, term


@pytest.mark.parametrize("follow_up", ["and gout", "just the women", "what accounts for it?", "redo both without COPD"])
def test_nothing_is_built_on_a_question_that_was_not_understood(talk, follow_up):
    answer = asked(talk, "risk of pneumonia", "where was the zorblat?", follow_up)
    assert (answer.outcome, answer.tool_calls) == ("asked", ())
    assert asked(talk, "and what is her risk of pneumonia?").outcome == "answered"
