from collections import Counter
from pathlib import Path

import pytest

import kgtrace
from kgtrace.graph.arrays import write_built
from kgtrace.graph.merge import merge_graphs
from kgtrace.linking.vectors import Embedder
from kgtrace.literature.aligning import align
from kgtrace.literature.assembling import Report, contents_of, grouped, mention_of
from kgtrace.literature.papers.paper import Citation
from kgtrace.literature.population.facts import Population
from kgtrace.literature.ratios import ratios_in
from kgtrace.schema import Effect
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


def papers_graph(*sentences):
    """A graph of these sentences alone, as `literature build` makes it without --graph."""
    paper = Citation(id="PMID:1", first_author="Lee", year=2015)
    reports = [Report(triplet, paper, Population()) for triplet in triplets(*sentences)]
    mentions = Counter(mention_of(end) for report in reports for end in (report.triplet.head, report.triplet.tail))
    nodes = align(mentions, [], None, Embedder())
    Path("papers").mkdir()
    write_built(contents_of(grouped(reports, nodes), nodes, {}, None), Path("papers"))
    return "papers"


def test_findings_reach_a_trace_with_their_ratios_on_a_graph_that_is_merged_later():
    papers = papers_graph(
        marked("In women, [gout] predicted [depression] (HR 1.5, 95% CI 1.2-1.9).", (0, "risk_factor_of", 1)),
        marked("[Depression] is common in [cardiovascular disease].", (0, "associated_with", 1)),
        marked("[Loss] predicted [depression].", (0, "risk_factor_of", 1)),
    )
    family = {
        "cardiovascular disease": ["disease by anatomical system", "heart disease", "angioma", *"abcd"],
        "heart disease": ["heart failure", "thoracic disease", *"efgh"],
        "thoracic disease": ["pleurisy", *"ijklm"],
    }
    ids = {"major depressive disorder": "MONDO_grouped:2009_12050_12100"}
    pairs = [(child, parent) for parent, children in family.items() for child in children]
    pairs += [("gout", "a"), ("major depressive disorder", "n")]
    ids |= {name: f"X:{name}" for pair in pairs for name in pair if name not in ids}
    Path("nodes.csv").write_text("id,category,name\n" + "".join(f"{key},Disease,{name}\n" for name, key in ids.items()))
    rows = (f"{ids[a]},disease_disease,{ids[b]}\n" for a, b in pairs)
    Path("edges.csv").write_text("subject,predicate,object\n" + "".join(rows))
    merge_graphs(["nodes.csv", "edges.csv", papers], Path("merged"))
    codes = {"gout": "M109", "heart": "I509", "pleurisy": "R091", "blood loss": "D500"}
    rows = (f"{patient},{visit},{code},icd10,F\n" for patient, code in codes.items() for visit in (1, 2))
    Path("p.csv").write_text("patient_id,visit,code,system,sex\n" + "".join(rows))
    kgtrace.trace("p.csv", "merged", "none", "run", targets="depression")
    traces = kgtrace.read_traces("run")
    paths = {trace.patient_id: path for trace in traces for path in trace.paths}
    assert {patient: [node.name for node in path.nodes[:-1]] for patient, path in paths.items()} == {
        "gout": ["gout"],
        "heart": ["heart failure", "heart disease", "cardiovascular disease"],
    }
    assert paths["gout"].edges[0].effect == Effect(
        measure="hazard ratio", value=1.5, low=1.2, high=1.9, population="women", sex="female", origin="paper"
    )
    assert not any(trace.problems for trace in traces)
