from pathlib import Path

import pytest

import kgtrace
from tests.support.files import write_graph

NAMES = """
hypertension | hypertension, essential, susceptibility to | chronic kidney disease | p:Stage 1 chronic kidney disease
kidney failure | heart failure | hypertensive heart disease | insulin insensitivity | cardiac arrest | breast cancer
benign neoplasm of trachea | liver cancer | secondary malignant neoplasm | Paine syndrome | mast syndrome | p:Pain
hemorrhagic disease | mitral valve stenosis | eclampsia | p:Hypocalcemia | pemphigus | infective endocarditis
p:Granulomatosis
cancer-related condition | p:Shock | p:Sepsis | myocardial infarction | gastroesophageal reflux disease | pneumonia
viral pneumonia | gastritis | prostate disease | type 2 diabetes mellitus | diabetic polyneuropathy | hemoglobinopathy
p:Loss of consciousness
p:Subdural hemorrhage | glycogen storage disease I | myotonic dystrophy | leukemia | gout
mitral valve disease | p:Acute | psychotic disorder | Marfan syndrome | cystic fibrosis
"""


@pytest.fixture(scope="session")
def graph_file(tmp_path_factory):
    names = [name.strip() for line in NAMES.strip().split("\n") for name in line.split("|")]
    return write_graph(tmp_path_factory.mktemp("linking") / "kg.csv", [(n, "disease_protein", "g:G") for n in names])


@pytest.fixture(scope="session")
def graph(graph_file):
    return kgtrace.load_graph(graph_file)


@pytest.fixture(scope="session")
def tools(graph):
    return kgtrace.Toolbox(graph)


@pytest.fixture
def sssom(graph):
    def write(*rows):
        """Rows are (a node's name or an id, predicate, code)."""
        lines = ["# mapping_set_id: test", "subject_id\tpredicate_id\tobject_id"]
        lines += ["\t".join((term if ":" in term else graph.node(term).id, *rest)) for term, *rest in rows]
        Path("x.sssom.tsv").write_text("\n".join(lines) + "\n")
        return "x.sssom.tsv"

    return write
