"""The starter graph: a small graph in PrimeKG's format, of the conditions that the synthetic cohort has.

Stored fixtures name its digest, so its bytes must not change.
"""

from pathlib import Path

import yaml

from kgtrace.api.demo.inputs import read_facts
from tests.support.files import write_csv

_SOURCE = "starter graph, model-written"
_RELATIONS = {
    "risk_for": ("risk_factor_for", "disease"),
    "causes": ("can_cause", "disease"),
    "kind_of": ("subtype_of", "disease"),
    "features": ("disease_phenotype_positive", "effect/phenotype"),
    "drugs": ("indication", "drug"),
}


def write_starter(folder):
    def node(name, kind="disease"):
        return [f"STARTER:{name.replace(' ', '-')}", kind, name, "STARTER"]

    more = yaml.safe_load(Path(__file__).with_suffix(".yaml").read_text("utf-8"))
    ends = (f"{end}_{part}" for end in "xy" for part in ("id", "type", "name", "source"))
    rows = [
        [relation, *node(name), *node(other, kind), _SOURCE]
        for name, condition in read_facts().items()
        for key, (relation, kind) in _RELATIONS.items()
        for other in (dict(condition) | more.get(name, {})).get(key, ())
    ]
    return write_csv(folder / "starter-kg.csv", [["relation", *ends, "edge_source"], *rows])
