"""What a model's sentence says is checked against what it cites. Each fault stands beside a sound sentence."""

from pathlib import Path

import pytest

import kgtrace
from kgtrace.schema import Step

ROWS = """patient_id,visit,system,code,title,value,unit,age,sex
p,2020-01-05,icd10,M10.9,,,,70,F
p,2020-01-05,icd10,E11.9,,,,70,F
p,2021-03-04,icd10,E11.9,,,,71,F
p,2021-03-04,icd10,J45.909,,,,71,F
p,2021-03-04,icd10,Z87.01,,,,71,F
p,2021-03-04,icd10,Z80.3,,,,71,F
p,2021-03-04,icd10,I73.9,,,,71,F
p,2021-03-04,drug,metformin,Metformin,,,71,F
p,2021-03-04,loinc,2160-0,,2.4,mg/dL,71,F
p,2022-02-02,icd10,I50.9,,,,72,F
"""


@pytest.fixture(scope="module")
def kinds(tmp_path_factory):
    """Diabetes has a measured hazard ratio of 2.2 (1.7 to 2.9) for heart failure. The artery's tie is model-written."""
    from tests.support.scripted_server import ScriptedServer

    folder = tmp_path_factory.mktemp("claims")
    Path(folder, "p.csv").write_text(ROWS)
    cohort = kgtrace.load_cohort(folder / "p.csv", with_=["drugs", "measurements"])
    with ScriptedServer() as server:
        kgtrace.trace(cohort, None, "vllm/scripted", folder / "run", targets="heart-failure", base_url=server.url)
    trace, toolbox = kgtrace.read_traces(folder / "run")[1], kgtrace.Toolbox()
    ids = {code.code[:3].lower(): code.id for code in trace.codes} | {"never": "A1"}
    ids |= {
        "measured" if path.edges[0].effect.low else "written": path.id
        for path in trace.paths[::-1]
        if "asthma" not in path.nodes[0].name
        and "gout" not in path.nodes[0].name
        and "kidney" not in path.nodes[0].name
    }

    def check(cites, text, direction="raises"):
        step = Step(cites=[ids[cite] for cite in cites.split()], direction=direction, text=text, author="model")
        changed = trace.model_copy(update={"steps": (step,), "verdict": direction == "raises"})
        return sorted({problem.kind for problem in toolbox.verify(changed, cohort)})

    return check


@pytest.mark.parametrize(
    ("cites", "sound", "part", "fault", "kind"),
    [
        ("e11", "She has diabetes.", "diabetes", "high blood pressure", "condition-not-in-record"),
        ("e11", "She has type 2 diabetes.", "2", "1", "condition-not-in-record"),
        ("e11", "She has T2DM.", "T2DM", "asthma", "wrong-citation"),
        ("e11", "Diabetes often comes before heart failure.", "heart failure", "glaucoma", "not-in-citation"),
        ("met", "She takes metformin.", "metformin", "ramipril", "condition-not-in-record"),
        ("e11", "Diabetes shares much with it.", "much", "the gene TCF7L2", "not-in-citation"),
        ("e11 measured", "Diabetes has a hazard ratio of 2.2.", "2.2", "2.9", "wrong-number"),
        ("e11 measured", "Diabetes has a hazard ratio of 2.2.", "hazard", "odds", "wrong-number"),
        ("e11 measured", "Diabetes about doubles the risk within 5 years.", "5", "10", "wrong-number"),
        ("e11 measured", "Diabetes about doubles the risk.", "doubles", "quadruples", "wrong-number"),
        ("e11", "Diabetes is coded at both visits.", "both", "all three", "wrong-number"),
        ("e11", "She is 71 years old and has diabetes.", "71", "81", "wrong-number"),
        ("216", "Her creatinine was 2.4 mg/dL.", "2.4", "3.4", "wrong-number"),
        ("216", "Her creatinine is high.", "high", "normal", "wrong-direction"),
        ("m10", "Gout was coded in January 2020.", "January", "June", "wrong-date"),
        ("m10", "Gout was coded on 2020-01-05.", "05", "15", "wrong-date"),
        ("j45", "Asthma is coded.", "is", "is not", "coded-after-all"),
        (
            "e11 never",
            "She has diabetes, and heart failure is not coded.",
            "is not",
            "is already",
            "condition-not-in-record",
        ),
        ("m10", "Gout was coded at the earlier visit.", "the earlier", "this", "past-read-as-present"),
        ("z87", "She had pneumonia.", "had", "has", "past-read-as-present"),
        ("j45", "She has asthma.", "has", "used to have", "present-read-as-past"),
        ("z80", "She has a family history of breast cancer.", "a family history of ", "", "condition-not-in-record"),
        ("j45", "She has asthma.", "She", "Her mother", "wrong-person"),
        ("j45", "She has asthma.", "She", "He", "wrong-person"),
        ("e11 measured", "Diabetes is associated with a higher chance of it.", "higher", "lower", "wrong-direction"),
        ("e11 measured", "Diabetes goes with heart failure.", "goes with", "leads to", "association-as-cause"),
        ("e11 measured", "Heart failure is tied to diabetes.", "tied to", "caused by", "association-as-cause"),
        ("i73 written", "Her artery disease has a model-written tie.", "model-written", "measured", "wrong-source"),
        ("e11", "With diabetes she may get it.", "may", "will certainly", "overstated"),
    ],
)
def test_a_sound_sentence_passes_and_one_changed_part_is_caught(kinds, cites, sound, part, fault, kind):
    assert kinds(cites, sound) == []
    assert kinds(cites, sound.replace(part, fault, 1)) == [kind]


def test_a_step_may_not_lower_the_risk_by_a_path_that_raises_it(kinds):
    assert kinds("e11 measured", "She has diabetes.", "lowers") == ["wrong-direction"]
    assert kinds("e11 measured never", "She has diabetes, but heart failure is not coded.", "lowers") == []
