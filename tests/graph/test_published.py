import math
from pathlib import Path

import numpy as np
import pytest

import kgtrace
from kgtrace.evidence.studies import say_study
from kgtrace.graph import age_profiles
from kgtrace.graph.effects import effect_table
from tests.support.command import run

PAIRS = "disease_a disease_b window n_cases cases_event RR_shrunk CI_low_RR_shrunk CI_high_RR_shrunk\n"
# Made-up figures, in the columns of the published files.
FILES = {
    "age_diagnosis.txt": "Code MenMean WomenMean MenSD WomenSD women men nwomen nmen\n"
    "I50 75 80 10 9 1100 2200 100000 100000\nC61 70 NA 9 NA 0 900 100000 100000\nC51 NA NA NA NA 9 0 100000 100000\n",
    "RR_net_men_0_1.txt": f"{PAIRS}I48 I50 0_1 1000 300 8 4 16\nI10 I50 0_1 900 100 3 2 4.5\n",
    "RR_net_men_1_2.txt": f"{PAIRS}I48 I50 1_2 700 100 2 1 4\n",
    **{f"RR_net_men_{n}_{n + 1}.txt": f"{PAIRS}E66 I10 {n}_{n + 1} 500 100 2 1.5 3\n" for n in (2, 3, 4)},
    "event_pairs_for_validation.tsv": "E1_CONCEPT_ID E2_CONCEPT_ID E1_NAME RR_IN_PREVIOUS_STUDY\n"
    "1 E66 I50 E66 1.75\n2 I50 Y99 I50 3\n3 I10 C61 I10 0.8\n",
    "DDC_full_graph.tsv": "Cause Outcome Cause_name Outcome_name Number_of_mentions\n"
    "I48.0 I63.9 fibrillation stroke 2\nI48.3 I63 flutter infarct 7\n",
}


def write_tables(folder="tables"):
    Path(folder).mkdir(exist_ok=True)
    for name, text in FILES.items():
        Path(folder, name).write_text(text.replace(" ", "\t"))
    return folder


def edges(graph, earlier, later):
    found = graph.edges_between(graph.node(f"ICD10:{earlier}"), graph.node(f"ICD10:{later}"))
    return [edge for edge in found if edge.forward]


def test_the_published_files_make_a_graph_of_categories(starter_file):
    assert run("graph", "merge", starter_file, write_tables(), "--out", "graph").code == 0
    graph = kgtrace.load_graph("graph")
    (pooled,) = (edge.effect for edge in edges(graph, "I48", "I50"))
    # Two intervals of one width on the log scale: the geometric mean, with a margin that is less by the root of 2.
    margin = 2 ** (1 / math.sqrt(2))
    assert (pooled.value, pooled.low, pooled.high) == pytest.approx((4, 4 / margin, 4 * margin), rel=1e-3)
    assert (pooled.sex, pooled.exposed, pooled.events, pooled.window) == ("male", 1000, 400, "within 2 years")
    assert edges(graph, "E66", "I10")[0].effect.window == "in years 3, 4 and 5"
    (danish,) = (edge.effect for edge in edges(graph, "E66", "I50"))
    assert (danish.value, danish.low, danish.sex, "ICD10:Y99" in graph) == (1.75, None, None, False)
    (claim,) = edges(graph, "I48", "I63")
    assert (claim.effect, claim.attributes["head"]) == (None, "flutter")
    assert say_study(claim) == " (suggested by Toonsi et al. 2024)"
    failure = graph.node("ICD10:I50")
    (rates,) = graph.incidence(failure)
    at = rates.ages.index
    assert (failure.name, rates.events, "ICD10:C51" in graph) == ("Heart failure", 3300, False)
    # Few people are 85, so the rate still rises past the mean age of the cases.
    assert rates.male[at(85)] > rates.male[at(75)] > 10 * rates.male[at(45)]
    assert max(graph.incidence(graph.node("ICD10:C61"))[0].female) <= 1e-6


def test_the_rates_give_back_the_cases_that_they_were_made_from(monkeypatch):
    monkeypatch.setattr(age_profiles, "AGES", ages := range(101))
    means, sds = np.array([8.0, 40, 82]), np.array([9.0, 25, 7])
    rates = age_profiles.yearly_rates("male", np.full(3, 0.01), means, sds)
    people = np.interp(ages, age_profiles._KNOTS, age_profiles._PEOPLE["male"])
    for own, mean, sd in zip(rates, means, sds, strict=True):
        cases, middles = own * people, np.arange(101) + 0.5
        spread = math.sqrt(np.cov(middles, aweights=cases, ddof=0))
        found = (cases.sum() / people.sum(), np.average(middles, weights=cases), spread)
        assert found == pytest.approx((0.01, mean, sd), rel=0.01)


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("RR_net_men_0_1.txt", f"{PAIRS}428 I50 0_1 9 1 2 1 4\n", "row 2: disease_a is '428'. Write an ICD-10 code"),
        ("RR_net_men_0_1.txt", f"{PAIRS}I10 I50 0_5 9 1 2 1 4\n", "row 2: window is '0_5'"),
        ("RR_net_men_0_1.txt", f"{PAIRS}I10 I50 0_1 9 1 9 1 4\n", "row 2: RR_shrunk is '9'. It must lie inside"),
        ("RR_net_men_0_1.txt", f"{PAIRS}I10 I50 0_1 9 1 2\n", "row 2: CI_low_RR_shrunk is empty"),
        ("RR_net_men_0_1.txt", PAIRS, "has a header and no rows"),
        ("pairs.txt", FILES["RR_net_men_0_1.txt"], "only its name can say whose"),
        ("men.tsv", "earlier later window rr\nI10 I50 0_1 2\n", "has no column 'n_exposed'"),
        ("danish.tsv", "earlier later rr\nI10 I50 -1\n", "row 2: rr is '-1'"),
    ],
)
def test_a_faulty_table_is_refused_with_its_cause(name, text, message):
    Path(name).write_text(text.replace(" ", "\t"))
    refused = run("graph", "merge", name, "--out", "graph")
    assert refused.code == 2
    assert message in " ".join(refused.err.split())


def test_the_real_tables_have_their_published_counts_and_textbook_facts(shared):
    if not (folder := shared / "epidemiology").is_dir():
        pytest.skip("the published tables are absent from the shared data")
    assert run("graph", "merge", folder, "--out", "graph").code == 0
    graph = kgtrace.load_graph("graph")
    assert len(effect_table(graph).filter(sex="male")) == 34_260
    assert edges(graph, "I48", "I50")[0].effect.low > 2
    (rates,) = graph.incidence(graph.node("ICD10:G30"))
    assert rates.female[rates.ages.index(85)] > 50 * rates.female[rates.ages.index(55)]
