import asyncio
import json

import pytest

import kgtrace
from kgtrace import KgtraceError
from tests.support.files import write_patients


@pytest.fixture
def toolbox(starter):
    cohort = kgtrace.load_cohort(write_patients("p.csv", {"a": ["M10.9 I10", "I10", "N18.9"]}))
    return kgtrace.Toolbox(starter).for_patient(cohort, "a", "2")


def test_the_record_ends_at_the_index_visit(toolbox):
    entries = [(e.diagnosis.code, e.diagnosis.when, e.diagnosis.visits) for e in toolbox.record().entries]
    assert entries == [("I10", "index", 2), ("M109", "earlier", 1)]
    assert [toolbox.record(words).matches for words in ("kidney", "GOUT", "m10")] == [0, 1, 1]


def test_neighbors_are_bounded_counted_and_varied(toolbox):
    around = toolbox.neighbors("Heart Failure", limit=4)
    assert len({neighbor.edge.relation for neighbor in around.neighbors}) == len(around.neighbors) == 4
    assert around.counts["indication"] == 5


@pytest.mark.parametrize(
    ("arguments", "message"),
    [({"node": "hart failure"}, "Did you mean 'heart failure'"), ({"node": "gout", "limit": 5000}, "limit")],
)
def test_a_wrong_argument_is_explained(toolbox, arguments, message):
    with pytest.raises(KgtraceError, match=message):
        toolbox.neighbors(**arguments)


def test_the_langchain_tools_give_what_the_functions_give(toolbox):
    tools = {tool.name: tool for tool in toolbox.as_langchain()}
    assert set(tools) == {"link", "neighbors", "paths", "prune", "record"}
    found = json.loads(tools["paths"].invoke({"source": "obesity", "target": "coronary-atherosclerosis"}))
    assert found == toolbox.paths("obesity", "coronary-atherosclerosis").model_dump(mode="json")
    pruned = json.loads(asyncio.run(tools["prune"].ainvoke({"target": "x", "paths": found["paths"][::-1], "keep": 1})))
    assert pruned["paths"] == found["paths"][:1]
    assert "Did you mean" in tools["neighbors"].invoke({"node": "hart failure"})


def test_a_model_is_asked_only_about_doubtful_links_unless_under_paper(starter, server):
    for protocol, method in (("patient", "exact"), ("paper", "model-confirmed")):
        with kgtrace.Toolbox(starter, "vllm/scripted", base_url=server.url, protocol=protocol) as toolbox:
            assert toolbox.link("Gout").method == method
