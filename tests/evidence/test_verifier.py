"""Each kind of problem is proved with a sound trace, corrupted in that one way."""

import pytest

import kgtrace
from kgtrace.schema import AbsentEvidence, Step
from tests.support.atlas import without_atlas
from tests.support.files import write_patients


@pytest.fixture(scope="module")
def case(tmp_path_factory, starter):
    folder = tmp_path_factory.mktemp("verifier")
    cohort = kgtrace.load_cohort(write_patients(folder / "p.csv", {"a": ["M10.9", "I10 E11.9", "N18.9 C34.90"]}))
    with without_atlas():
        kgtrace.trace(cohort, starter, "none", folder / "run", targets="chronic-kidney-disease")
    toolbox, trace = kgtrace.Toolbox(starter), kgtrace.read_traces(folder / "run")[1]

    def kinds(**changes):
        return [problem.kind for problem in toolbox.verify(trace.model_copy(update=changes), cohort)]

    return trace, kinds


def saying(text, cites=("C1", "C2", "A1", "A2", "A3", "A4"), direction="lowers"):
    return (Step(cites=cites, direction=direction, text=text, author="model"),)


def test_the_sound_trace_passes(case):
    trace, kinds = case
    assert (len(trace.paths), kinds()) == (2, [])


def test_a_citation_that_does_not_exist_is_rejected(case):
    _, kinds = case
    assert kinds(steps=saying("So it is.", ("C1", "P9"))) == ["unknown-citation"]
    assert kinds(steps=saying("As P9 shows.")) == ["unknown-citation"]
    assert kinds(steps=saying("So it is.", ())) == ["no-citation"]


def test_a_citation_that_is_about_something_else_is_rejected(case):
    _, kinds = case
    assert kinds(steps=saying("The patient has diabetes.", ("A1",))) == ["wrong-citation"]
    assert kinds(steps=saying("The patient has diabetes.", ("C1", "C2"))) == []
    assert kinds(steps=saying("This says little of the risk of chronic kidney disease.", ("C1",))) == []


def test_a_path_that_is_not_in_the_graph_is_rejected(case, starter):
    trace, kinds = case
    path = trace.paths[0]
    for change in (
        {"nodes": (starter.node("asthma"), path.nodes[-1])},
        {"nodes": (path.nodes[0].model_copy(update={"name": "asthma"}), path.nodes[-1])},
        {"edges": (path.edges[0].model_copy(update={"relation": "can_cause"}),)},
        {"edges": (path.edges[0].model_copy(update={"forward": False}),)},
        {"edges": ()},
    ):
        assert kinds(paths=(path.model_copy(update=change), trace.paths[1])) == ["path-not-in-graph"]


def test_a_code_from_the_next_visit_and_a_false_absence_are_rejected(case, starter):
    trace, kinds = case
    assert kinds(codes=(trace.codes[0].model_copy(update={"code": "C3490"}), *trace.codes[1:])) == [
        "code-not-in-record"
    ]
    assert kinds(absent=(*trace.absent, AbsentEvidence(id="A9", node=starter.node("gout")))) == ["coded-after-all"]


@pytest.mark.parametrize(
    "text",
    [
        "The patient has lung cancer.",
        "Her hypertension and asthma both strain the kidneys.",
        "Systemic lupus erythematosus raises the risk.",
        "Chronic kidney disease is coded at this visit.",
        "The patient already has CKD.",
        "He was diagnosed with multiple myeloma, which can harm the kidneys.",
        "Gout is not coded now, but the patient has cirrhosis of the liver.",
        "There is no gout at this visit and the patient has asthma.",
        "The risk is high given a history of heart failure.",
        "The patient has type 1 diabetes.",
        "The patient has heart failure that is not controlled.",
    ],
)
def test_giving_the_patient_a_condition_that_the_record_lacks_is_rejected(case, text):
    assert case[1](steps=saying(text)) == ["condition-not-in-record"]


@pytest.mark.parametrize(
    "text",
    [
        "The patient has diabetes and high blood pressure.",
        "The patient has a raised risk of chronic kidney disease.",
        "Neither heart failure nor anemia is coded.",
        "Heart failure and anemia are not coded.",
        "Chronic kidney disease often follows years of hypertension.",
        "The kidney is damaged by chronic, progressive vascular injury.",
        "The patient has no history of asthma.",
    ],
)
def test_denials_risks_and_true_conditions_pass(case, text):
    assert case[1](steps=saying(text)) == []


@pytest.mark.parametrize(("verdict", "direction"), [(True, "lowers"), (True, "neutral"), (False, "raises")])
def test_a_verdict_that_the_steps_contradict_is_rejected(case, verdict, direction):
    assert case[1](verdict=verdict, steps=saying("So it is.", direction=direction)) == ["verdict-contradicted"]


@pytest.mark.parametrize(
    "text",
    [
        "The label is No.",
        "Given the known outcome, the risk is low.",
        "We are told that it will not be coded.",
        "The next visit shows nothing of the kind.",
        "The right verdict is No.",
        "As the hint says, no.",
    ],
)
def test_a_hinted_trace_that_gives_its_hint_away_is_rejected(case, text):
    assert case[1](hinted=True, steps=saying(text)) == ["hint-given-away"]


def test_a_hinted_trace_may_speak_of_the_next_visit_as_a_forecast(case):
    text = "It is unlikely to be coded at the next visit, and off-label use hints at nothing."
    assert case[1](hinted=True, steps=saying(text)) == []


@pytest.mark.parametrize(
    ("code", "text", "expected"),
    [
        ("Z87.01", "The patient has pneumonia.", ["past-read-as-present"]),
        ("Z87.01", "The patient had pneumonia.", []),
        ("Z13.1", "The patient has diabetes.", ["condition-not-in-record"]),
        ("Z83.3", "The patient has diabetes.", ["condition-not-in-record"]),
    ],
)
def test_a_past_screened_or_relatives_illness_is_not_a_present_one(starter, code, text, expected):
    cohort = kgtrace.load_cohort(write_patients("p.csv", {"a": [code]}))
    kgtrace.trace(cohort, starter, "none", "run", targets="copd", visits="last")
    trace = kgtrace.read_traces("run")[0].model_copy(update={"steps": saying(text, ("C1",))})
    assert [problem.kind for problem in kgtrace.Toolbox(starter).verify(trace, cohort)] == expected
