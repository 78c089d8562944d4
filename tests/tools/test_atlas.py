"""The atlas as people ask for it: by everyday names, from the command line and in the chat."""

import json
import re

import pytest

import kgtrace
from kgtrace.api.demo.inputs import read_facts
from kgtrace.cohort.codes import clean_code
from kgtrace.cohort.target_names import diseases, phenotypes
from kgtrace.cohort.targets import find_built_in
from kgtrace.graph.effects import effect_table
from kgtrace.linking.placement import place
from kgtrace.tools.context import Context
from scripts.atlas.build import written
from tests.support.chats import asked, started
from tests.support.command import run
from tests.support.files import write_patients

# CCS groups of left-over codes, which are no one illness.
MIXED = {"complications-of-care", "other-lower-respiratory-disease", "other-upper-respiratory-disease"}


@pytest.fixture(scope="module")
def context():
    return Context(kgtrace.load_graph("atlas"))


@pytest.fixture(scope="module")
def service(tmp_path_factory):
    patients = write_patients(tmp_path_factory.mktemp("atlas") / "patients.csv", {"a": ["I21.9 E11.9"]})
    return started(patients)


def test_the_atlas_has_what_its_files_say(context):
    graph, parts = context.graph, [source.contents for source in written()]
    shipped = graph.table.filter(graph.table["id"].str.starts_with("ATLAS:"))
    assert {*shipped["id"]} == {node_id for part in parts for node_id in part.nodes["id"]}
    assert {*shipped["synonyms"].explode().drop_nulls()} == {*parts[0].nodes["synonyms"].explode().drop_nulls()}
    measured = effect_table(graph).filter(origin="mined").height
    assert graph.store.description.edges - measured == sum(len(part.edges) for part in parts)


def test_each_built_in_target_is_placed_at_a_node_that_has_some_of_its_codes(context):
    for target in (find_built_in(key) for key in phenotypes() | diseases() if key not in MIXED):
        node = place(target, context.lexicon)[0]
        xrefs = context.graph.table["xrefs"][context.graph.number(node)]
        own, codes = [clean_code(xref.partition(":")[2]) for xref in xrefs], context.epidemiology.prefixes_of(target)
        assert any(a.startswith(b) or b.startswith(a) for a in own for b in codes), (target.key, node.id)


def test_each_condition_of_the_demo_is_found_by_its_name_where_its_code_is(context, service):
    for name, condition in read_facts().items():
        node = context.graph.node(name)
        assert node.id.startswith("ATLAS:")
        assert node in service.setup.resources.diseases.resolve(name).nodes
        by_code = context.epidemiology.nodes_of(("icd10", clean_code(condition.code))) if condition.code else []
        assert node in by_code or not by_code, name


def test_the_command_line_takes_a_name_that_an_illness_and_a_category_share():
    found = json.loads(run("graph", "neighbors", "heart failure", "--json").out)
    assert [node["id"] for node in (found["node"], *found["namesakes"])] == ["ATLAS:heart-failure", "ICD10:I50"]
    assert "from MEPS" in " ".join(run("graph", "paths", "high blood pressure", "heart failure").out.split())


def test_effects_that_may_be_chance_come_last():
    found = json.loads(run("graph", "neighbors", "ICD10:I50", "--limit", 1000, "--json").out)
    relations = [neighbor["edge"]["relation"] for neighbor in found["neighbors"]]
    assert relations[0] == "associated_with_increased_likelihood_of"
    assert relations[0] not in relations[relations.index("precedes") :]


def test_the_chat_lists_the_strongest_causes_of_either_origin_and_each_once(service):
    text = asked(service.converse("a"), "what causes heart failure?").text
    assert all(float(low) > 1 for low in re.findall(r"interval ([\d.]+)", text))
    assert text.index("Olmsted County") < text.index("4 or more times") < text.index("2 to 4 times")
    assert text.lower().count("atrial fibrillation") == 1


@pytest.mark.parametrize(
    ("question", "shown"),
    [
        ("what drugs treat diabetes?", "Metformin is indicated for type 2 diabetes"),
        ("what are the symptoms of COPD?", "Wheezing is a listed feature of COPD"),
        ("what speaks against heart failure?", "not coded at this visit: cardiomyopathy"),
    ],
)
def test_the_chat_knows_drugs_signs_and_risk_factors(service, question, shown):
    assert shown in asked(service.converse("a"), question).text


@pytest.mark.parametrize(("name", "category"), [("Crohn's disease", "K50"), ("smoking", "F17")])
def test_a_typed_illness_gets_its_own_code_whatever_its_node_is_called(service, name, category):
    known = service.setup.resources.diseases
    assert known.code_for(known.resolve(name), ["icd10"])[1].startswith(category)
