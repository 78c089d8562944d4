import pytest

import kgtrace
from kgtrace.cohort.targets import load_targets
from kgtrace.linking.lexicon import Lexicon
from kgtrace.linking.placement import place
from tests.support.atlas import without_atlas
from tests.support.files import write_patients


def last_trace(graph, visits, target, **options):
    patients = write_patients("p.csv", {"a": visits})
    kgtrace.trace(patients, graph, "none", "run", targets=target, visits="last", **options)
    return kgtrace.read_traces("run")[0]


def test_a_replaced_code_is_said_to_change_and_not_to_be_cured(starter):
    trace = last_trace(starter, ["I10", "I12.9 N18.9"], "essential-hypertension")
    assert (trace.already_has, trace.verdict) == (True, False)
    assert any("it is the code that changes" in step.text for step in trace.steps if step.direction == "lowers")


@pytest.mark.parametrize(("code", "listed"), [("M10.9", True), ("I50.22", False), ("I11.0", False)])
def test_not_coded_allows_for_child_and_compound_codes(starter, code, listed):
    trace = last_trace(starter, [f"I10 E11.9 {code}"], "chronic-kidney-disease")
    assert ("heart failure" in [item.node.name for item in trace.absent]) == listed


def test_a_code_too_coarse_for_the_target_is_not_called_absent(starter):
    trace = last_trace(starter, ["I44"], "conduction-disorders")
    assert not any(item.is_target for item in trace.absent)


def test_a_relatives_illness_is_not_the_patients(starter):
    trace = last_trace(starter, ["Z83.3"], "diabetes-without-complication")
    assert (trace.already_has, trace.verdict, trace.codes[0].status) == (False, False, "family-history")


def test_every_built_in_target_has_a_place_in_primekg(primekg):
    lexicon = Lexicon(primekg)
    placed = {target.key: [node.name for node in place(target, lexicon)] for target in load_targets("all")}
    assert placed["shock"] == ["Shock"]
    assert "hemoglobinopathy" not in placed["acute-myocardial-infarction"]


def test_on_real_data_every_trace_passes_and_every_path_starts_at_a_code(mimic4, primekg):
    summary = kgtrace.trace(mimic4, primekg, "none", "run")
    assert summary.verified == summary.cases == 1750
    traces = kgtrace.read_traces("run")
    assert sum(bool(trace.paths) for trace in traces) > 300
    for trace in traces:
        for path in trace.paths:
            assert any(path.nodes[0] in code.nodes for code in trace.codes)
            assert not {edge.relation for edge in path.edges} & {"contraindication", "disease_phenotype_negative"}
            assert not {node.type for node in path.nodes} & {"gene/protein", "drug"}


def test_an_earlier_code_is_not_said_to_have_ended_while_another_names_the_illness(starter):
    trace = last_trace(starter, ["N18.9", "N18.4"], "chronic-kidney-disease")
    assert any("(N18.9) was coded at the earlier visit. In the" in step.text for step in trace.steps)


def test_no_path_starts_at_a_relatives_illness_and_a_past_one_is_called_past(starter):
    patients = write_patients("p.csv", {"a": ["Z82.49 Z83.3"], "b": ["Z87.01"]})
    with without_atlas():
        kgtrace.trace(patients, starter, "none", "run", targets="shock", visits="last")
    relative, past = sorted(kgtrace.read_traces("run"), key=lambda trace: trace.patient_id)
    assert (any(code.node for code in relative.codes), relative.paths) == (True, ())
    assert any("It is a past illness." in step.text and "P1" in step.cites for step in past.steps)
