"""Ablations: the same cases, with a part of the evidence taken away or made wrong."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal, get_args

import numpy as np

from kgtrace.cohort.targets import Target, load_targets
from kgtrace.epidemiology.known import Known
from kgtrace.errors import InputError, did_you_mean
from kgtrace.evidence.subject import Subject
from kgtrace.linking.lexicon import Lexicon
from kgtrace.linking.placement import place
from kgtrace.risk.descriptions import TIES, Descriptions
from kgtrace.risk.graph_ties import GRAPH_TIES
from kgtrace.risk.predictor import Predictor
from kgtrace.schema import Link

Ablation = Literal["no-graph", "shuffled-paths", "no-history"]


def ablation_named(name: str | None) -> Ablation | None:
    spelled = (name or "none").lower().replace("_", "-").replace(" ", "-")
    known: tuple[Ablation, ...] = get_args(Ablation)
    if spelled not in ("none", *known):
        raise InputError(
            f"There is no ablation {name!r}.{did_you_mean(spelled, known)} Choose from: {', '.join(known)}."
        )
    return next((ablation for ablation in known if ablation == spelled), None)


def without_nodes(link: Link) -> Link:
    """A code keeps its status, which comes from its title."""
    return link.model_copy(update={"node": None, "other_nodes": ()})


def without_graph(subject: Subject) -> Subject:
    choice = subject.choice.model_copy(update={"nodes": (), "routes": ()})
    return Subject(subject.target, choice, subject.reach, subject.lexicon, has_graph=False)


def with_paths_of(subject: Subject, donor: Subject) -> Subject:
    """Its paths are real, and lead to the wrong disease."""
    choice = donor.choice.model_copy(update={"placed": subject.choice.placed})
    return Subject(subject.target, choice, donor.reach, subject.lexicon, effects=donor.effects)


def donor_for(target: Target, targets: Sequence[Target], lexicon: Lexicon) -> Target:
    """The next of the targets; for a single one, a built-in target that the graph has."""
    after = targets.index(target) + 1
    own = set(place(target, lexicon))

    others = (*targets[after:], *targets[:after], *load_targets("all"))
    placed = ((other, place(other, lexicon)) for other in others)
    donor = next((other for other, nodes in placed if nodes[0].id in lexicon.graph and own.isdisjoint(nodes)), None)
    if donor is None:
        raise InputError("shuffled-paths gives each target another's paths, so it needs a second target.")
    return donor


def ablate(predictor: Predictor, ablation: Ablation | None) -> None:
    """Before it has met a code. The model is not fitted again: `kgtrace bench` does that."""
    known, targets = predictor.model.known, len(predictor.targets)
    if ablation == "no-graph":
        predictor.alter, known = Descriptions.without_graph, Known.nothing(targets)
    elif ablation == "shuffled-paths":
        predictor.alter, known = _shuffled, known.of_other_targets([*range(1, targets), 0])
    predictor.model = replace(predictor.model, known=known)


def _shuffled(descriptions: Descriptions) -> Descriptions:
    of_graph = [name in GRAPH_TIES for name in TIES]
    return replace(descriptions, ties=np.where(of_graph, np.roll(descriptions.ties, -1, axis=1), descriptions.ties))
