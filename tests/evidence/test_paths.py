import pytest

import kgtrace
from tests.support.files import write_graph


def sentences(edges, source="asthma", target="gout", **options):
    toolbox = kgtrace.Toolbox(write_graph("kg.csv", edges), **options)
    return [found.sentence for found in toolbox.paths(source, target).paths]


def through(middle, first, second=None):
    return [("asthma", first, middle), (middle, second or first, "gout")]


@pytest.mark.parametrize(
    "edges",
    [
        through("d:Aspirin", "contraindication"),
        through("p:Fever", "disease_phenotype_positive", "disease_phenotype_negative"),
        through("p:Autosomal dominant inheritance", "disease_phenotype_positive"),
        through("Mendelian disease", "disease_disease"),
        through("anemia", "disease_disease") + [("anemia", "disease_disease", f"anemia {n}") for n in range(50)],
        through("g:TNF", "disease_protein"),
        [("asthma", "disease_phenotype_positive", "p:Gout"), ("asthma", "disease_phenotype_negative", "p:Gout")],
    ],
)
def test_a_meaningless_bridge_is_a_path_only_for_the_paper(edges):
    assert sentences(edges) == []
    assert len(sentences(edges, protocol="paper")) == 1


def test_a_hub_ranks_below_a_particular_bridge():
    crowd = [("anemia", "disease_disease", f"anemia {n}") for n in range(20)]
    found = sentences(through("anemia", "disease_disease") + through("obesity", "disease_disease") + crowd)
    assert found == [f"{middle} is classed with both asthma and gout" for middle in ("obesity", "anemia")]


def test_a_sentence_says_only_what_its_relations_carry():
    drugs = through("d:Prednisone", "indication") + through("d:Cortisone", "indication")
    assert "prednisone is indicated for both asthma and gout" in sentences(drugs)
    warned = sentences(through("d:Aspirin", "contraindication"), protocol="paper")
    assert warned == ["aspirin is contraindicated in both asthma and gout"]


def test_a_cause_is_followed_forwards_only(starter):
    toolbox = kgtrace.Toolbox(starter)
    assert toolbox.paths("peptic ulcer", "gastrointestinal-hemorrhage").paths[0].path.edges[0].forward is True
    backwards = toolbox.paths("gastrointestinal hemorrhage", "peptic ulcer")
    assert (backwards.paths, "no good path" in backwards.note) == ((), True)
