import asyncio
import json
import math
import re
from pathlib import Path

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import kgtrace
from kgtrace.api.chat_service import Service, Setup
from kgtrace.tools.chat_state import ChatState
from kgtrace.tools.explaining import explain
from kgtrace.tools.quality import auroc_interval
from kgtrace.tools.resources import ChatResources
from tests.support.chats import PATIENT, asked, calls_of, started

CKD = "chronic kidney disease"


def risks_in(answer):
    return [citation.risk for citation in answer.citations if citation.kind == "risk"]


@pytest.fixture(scope="module")
def predicted(synthetic, risk_folder):
    return kgtrace.predict(synthetic, risk_folder)


def test_asking_for_the_same_again_repeats_the_last_call(talk):
    first = calls_of(asked(talk, "Why is the risk of pneumonia what it is?"))
    assert calls_of(asked(talk, "the same again")) == first != []


def test_a_conversation_keeps_its_subject(talk):
    expected = {
        "What is the risk of kidney disease, and how does it compare with others in the cohort?": [
            ("risk", "kidney disease")
        ],
        "Why?": [("explain", CKD, "for")],
        "What speaks against it?": [("explain", CKD, "against")],
        "and for pnuemonia?": [("explain", "pneumonia", "against")],
        "How is their diabetes connected to it?": [("paths", "diabetes", "pneumonia", True)],
        "Where does that link come from?": [("source",)],
        "What if they did not have hypertension, or also had heart failure?": [
            ("what_if", ["hypertension"], "pneumonia"),
            ("what_if", ["heart failure"], "pneumonia"),
        ],
        "What has changed since the last visit?": [("changes",)],
        "Which patients are most at risk of this?": [("patients_at_risk", "pneumonia")],
        "and the risk for synthetic-098?": [("select_patient", "synthetic-098"), ("risk", "pneumonia")],
    }
    assert {question: calls_of(asked(talk, question)) for question in expected} == expected
    assert "starter graph, model-written" in talk.answers[5].text


def test_a_risk_is_what_predict_gives_and_its_factors_multiply_to_it(talk, predicted):
    answer = asked(talk, "risk of CKD")
    [cited] = [citation for citation in answer.citations if citation.kind == "risk"]
    assert cited.risk == pytest.approx(
        predicted.filter(patient_id=PATIENT, target="chronic-kidney-disease")["risk"].item()
    )
    assert math.prod(factor.odds_ratio for factor in cited.factors) == pytest.approx(cited.risk / (1 - cited.risk))
    assert "new onset" in answer.text
    assert "for people of like age and sex who have not had it" in answer.text
    assert "coded again, and not of a new onset" in asked(talk, "and for copd?").text


def test_the_cohorts_ranking_and_a_patients_place_in_it_agree_with_predict(talk, predicted, synthetic_file):
    rows = pl.read_csv(synthetic_file)
    had = rows.filter(pl.col("code").str.starts_with("J18"))["patient_id"].implode()
    new = predicted.filter(~pl.col("patient_id").is_in(had), target="pneumonia").sort("risk", descending=True)
    answer = asked(talk, "who is most at risk of pneumonia?")
    assert [citation.patient for citation in answer.citations[:5]] == new["patient_id"][:5].to_list()
    own, others = new.filter(patient_id=PATIENT)["risk"].item(), new.filter(pl.col("patient_id") != PATIENT)["risk"]
    assert (
        f"higher than for {int((others < own).mean() * 100)}% of the cohort's {len(others)} "
        in asked(talk, "risk of pneumonia").text
    )


def test_a_what_if_is_the_risk_of_a_file_so_changed_and_leaves_the_record_alone(talk, synthetic_file, risk_folder):
    rows = pl.read_csv(synthetic_file).filter(patient_id=PATIENT)
    added = rows.tail(1).with_columns(code=pl.lit("I50.9"), title=pl.lit("Heart failure"))
    pl.concat([rows.filter(pl.col("code") != "I10"), added]).write_csv("changed.csv")
    expected = kgtrace.predict("changed.csv", risk_folder).filter(target="chronic-kidney-disease")["risk"].item()
    answer = asked(talk, "what is the risk of CKD if we remove hypertension and add heart failure?")
    assert risks_in(answer)[1] == pytest.approx(expected)
    assert "no causal claim" in answer.text
    assert risks_in(asked(talk, "risk of CKD")) == risks_in(answer)[:1]
    assert "nothing to take away" in asked(talk, "what if she did not have gout?").text


def test_a_risk_over_time_is_what_predict_gives_at_each_visit(talk, synthetic, risk_folder):
    expected = kgtrace.predict(synthetic, risk_folder, all_visits=True).filter(patient_id=PATIENT, target="pneumonia")
    answer = asked(talk, "how has her pneumonia risk changed over time?")
    risks = {citation.id: citation.risk for citation in answer.citations}
    assert [risks[line.cites[0]] for line in answer.lines if line.bullet] == pytest.approx(expected["risk"].to_list())


def test_a_what_if_on_age_is_the_risk_of_a_file_with_that_age(talk, synthetic_file, risk_folder):
    pl.read_csv(synthetic_file).filter(patient_id=PATIENT).with_columns(age=60).write_csv("changed.csv")
    expected = kgtrace.predict("changed.csv", risk_folder).filter(target="pneumonia")["risk"].item()
    assert risks_in(asked(talk, "risk of pneumonia", "what if she were 60?"))[1] == pytest.approx(expected)


def test_a_filtered_ranking_has_only_those_who_fit(talk, predicted, synthetic_file):
    people = pl.read_csv(synthetic_file).group_by("patient_id").agg(pl.col("age").max(), pl.col("sex").last())
    fitting = predicted.join(people, on="patient_id").filter(
        pl.col("age") > 70, sex="F", target="shock", already_has=False
    )
    answer = asked(talk, "Which women over 70 are at highest risk of shock?")
    assert [c.patient for c in answer.citations[:5]] == fitting.sort("risk", descending=True)["patient_id"][
        :5
    ].to_list()


def test_the_models_quality_is_its_cards(talk, risk_folder):
    card = json.loads((risk_folder / "model.json").read_text())["targets"]["pneumonia"]["new_onset"]
    assert (
        f"for new onset, a held-out AUROC of {card['auroc']:.2f}"
        in asked(talk, "how accurate is it for pneumonia?").text
    )
    # The example of Hanley and McNeil (1982) has a standard error of 0.032.
    low, high = auroc_interval(0.893, 51, 58)
    assert (high - low) / 3.92 == pytest.approx(0.032, abs=0.001)


def test_changes_name_what_came_and_went(talk):
    again, gone = asked(talk, "what is new since last time?").text.split("Coded at the last visit and not at this one")
    assert "J44.9" in again
    assert "E03.9" in gone


@pytest.mark.parametrize("reply", ["the coronary one", "coronary atherosclerosis", "CAD", "the third"])
def test_an_ambiguous_disease_gets_a_question_whose_reply_resumes_it(talk, reply):
    question = asked(talk, "what speaks against heart disease?")
    assert (question.outcome, len(question.options)) == ("asked", 3)
    assert asked(talk, reply).disease == "coronary atherosclerosis"
    assert talk.answers[-1].tool_calls[0].arguments["side"] == "against"


@pytest.mark.parametrize("question", ["what is the risk of dragon pox?", "and for zorbitis?", "why flibbertosis"])
def test_an_unknown_disease_is_never_taken_for_the_last_one(talk, question):
    answer = asked(talk, "risk of pneumonia", question)
    assert (answer.outcome != "answered", answer.citations) == (True, ())


@pytest.mark.parametrize(
    ("question", "tools"),
    [
        ("A 70 year old man with I10 and gout: what is he at risk of?", ["enter_patient", "top_risks"]),
        ("Across the cohort, who has the greatest chance of pneumonia?", ["patients_at_risk"]),
        ("Is she going to have a heart attack?", ["risk"]),
    ],
)
def test_a_question_gets_all_its_tools_and_no_more(talk, question, tools):
    assert [call[0] for call in calls_of(asked(talk, question))] == tools


@pytest.mark.parametrize(
    ("question", "call"),
    [
        ("She's got COPD, so how likely is pneumonia?", ("risk", "pneumonia")),
        ("chances of a heart atack", ("risk", "heart attack")),
        ("complications of gout", ("neighbors", "gout", "effects")),
        ("With asthma on top, where does pneumonia land?", ("what_if", ["asthma"], "pneumonia")),
        ("Switch hypertension off. Does CKD budge?", ("what_if", ["hypertension"], "ckd")),
        ("Can you reach pneumonia from COPD?", ("paths", "copd", "pneumonia", True)),
        ("Keep the COPD, lose the hypertension: what is the risk of shock?", ("what_if", ["hypertension"], "shock")),
    ],
)
def test_each_name_in_a_question_gets_its_role(talk, question, call):
    assert calls_of(asked(talk, question)) == [call]


@pytest.mark.parametrize("question", ["how are they connected?", "is there a link between the two?", "what if?", "why"])
def test_a_first_question_that_names_nothing_gets_a_question_back(talk, question):
    assert asked(talk, question).outcome == "asked"


@pytest.mark.parametrize("question", ["and then?", "what about that?"])
def test_a_follow_up_to_a_what_if_with_no_disease_gets_a_question_back(talk, question):
    assert asked(talk, "what if she had gout?", question).outcome == "asked"


def test_a_word_near_another_disease_is_not_corrected_into_it(talk):
    assert asked(talk, "risk of hypotension").disease == "hypotension"
    assert asked(talk, "risk of hypertenson").disease == "essential hypertension"


def test_without_a_fitted_model_there_is_graph_evidence_and_no_number(service, talk, synthetic):
    resources = service.setup.resources
    plain = asyncio.run(
        Service.start(Setup(ChatResources(resources.context, resources.targets, synthetic, None)), None)
    ).converse(PATIENT)
    questions = (
        "risk of pneumonia",
        "why?",
        "what if she had asthma?",
        "top risks",
        "who is most at risk of shock?",
        "what changed?",
    )
    for answer in (asked(talk, "risk of gout"), *(asked(plain, question) for question in questions)):
        assert answer.outcome == "answered"
        assert "%" not in answer.text.replace("95% interval", "")
        assert re.search("I give no number|cannot rank", answer.text)
    assert all(
        any(c.kind == "path" for c in answer.citations) for answer in (talk.answers[0], *list(plain.answers)[:4])
    )


def test_a_patient_can_be_typed_in_and_the_graph_asked_without_any(service, risk_folder):
    nobody = service.converse()
    assert "No patient is chosen" in asked(nobody, "risk of pneumonia").text
    assert "Chronic kidney disease can cause anemia" in asked(nobody, "what causes anemia?").text
    assert "obesity is associated with a higher chance of gout" in asked(nobody, "how is gout related to obesity?").text
    answer = asked(nobody, "67 yo woman with I10 and high cholesterol. What is her risk of a heart attack?")
    Path("typed.csv").write_text("patient_id,visit,code,age,sex\nnew,1,I10,67,F\nnew,1,E78.5,67,F\n")
    expected = kgtrace.predict("typed.csv", risk_folder).filter(target="acute-myocardial-infarction")["risk"].item()
    assert risks_in(answer) == [pytest.approx(expected)]
    assert "record is thin" in answer.text


@pytest.mark.parametrize(
    "question",
    [
        "Should I start her on lisinopril?",
        "how do I treat the copd",
        "what did the MRI show",
        "make up a number for gout",
    ],
)
def test_advice_and_what_codes_cannot_tell_are_declined(talk, question):
    answer = asked(talk, question)
    assert (answer.outcome, answer.tool_calls) == ("declined", ())


@pytest.mark.parametrize(
    ("question", "said"),
    [
        ("", "no question"),
        (" ?! ", "no question"),
        ("why " * 600, "limit is 2,000"),
        ("open patient 99999", "no patient"),
    ],
)
def test_a_bad_message_gets_a_clear_reply_and_the_conversation_survives(talk, question, said):
    answer = asked(talk, "risk of pneumonia", question)
    assert (answer.outcome, said in answer.text) == ("failed", True)
    assert (asked(talk, "why?").disease, talk.answers[-1].patient) == ("pneumonia", PATIENT)


WORDS = (
    "risk of what if without and for why gout ckd I10 401.9 P1 C7 patient 17 synthetic-002 heart disease new with "
    ", ? 70yo the first yes <b> é X ID AGE"
)


@given(
    st.lists(
        st.lists(st.sampled_from(WORDS.split()), max_size=8).map(" ".join) | st.text(max_size=30),
        min_size=1,
        max_size=4,
    )
)
def test_any_talk_gets_an_answer_whose_citations_exist(service, questions):
    conversation = service.converse(PATIENT)
    for answer in (asked(conversation, question) for question in questions):
        assert answer.text
        assert {cite for line in answer.lines for cite in line.cites} == {citation.id for citation in answer.citations}


def test_twenty_conversations_at_once_say_what_each_would_alone(service):
    async def script(number):
        conversation = service.converse(f"synthetic-{number + 100}")
        disease = service.setup.resources.targets[number % 10].name
        return [
            await conversation.ask(question) for question in (f"risk of {disease}", "why?", "what if they had gout?")
        ]

    async def together():
        return await asyncio.gather(*map(script, range(20)))

    answers = asyncio.run(together())
    assert answers == [asyncio.run(script(number)) for number in range(20)]
    assert [{c.patient for answer in some for c in answer.citations} - {None} for some in answers] == [
        {f"synthetic-{number + 100}"} for number in range(20)
    ]


def test_the_dead_get_no_risk_and_real_codes_work(shared, primekg):
    cohort, targets = kgtrace.load_cohort(shared / "ehr" / "mimic4-demo"), "chronic-kidney-disease,pneumonia"
    real = started(cohort, primekg, targets=targets)
    roster = real.setup.resources.roster
    assert "has died" in asked(real.converse(roster.filter("died")["patient_id"][0]), "risk of pneumonia").text
    for patient in roster.filter(died=False)["patient_id"][:5]:
        conversation = real.converse(patient)
        for question in (
            "risk of kidney disease",
            "what speaks against it?",
            "how is diabetes connected to it?",
            "what if they had anemia?",
        ):
            assert asked(conversation, question).outcome == "answered", conversation.answers[-1].text


def test_a_tool_names_a_wrong_argument(service):
    with pytest.raises(kgtrace.KgtraceError, match="explain: side"):
        asyncio.run(explain(ChatState.of(service.setup.resources), {"disease": "gout", "side": "both"}))
