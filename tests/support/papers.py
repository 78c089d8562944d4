"""Model-written sentences with labels in brackets, and a small real extractor that has learnt from them."""

import json
import random
import re
from pathlib import Path

import pytest

from kgtrace.literature.corpus.files import write_sentences
from kgtrace.literature.sentences import Entity, Relation, Sentence
from tests.support.command import run

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
NAMES = {
    "disease": ["depression", "gout", "asthma", "obesity", "insomnia", "dementia", "migraine", "hypertension"],
    "drug": ["lithium", "sertraline", "aspirin", "ketamine"],
}
FRAMES = {
    "[{a}|disease] is a risk factor for [{b}|disease].": "risk_factor_of",
    "[{a}|disease] raised the risk of [{b}|disease] in women.": "risk_factor_of",
    "[{a}|disease] raised the risk of [{b}|disease] in mice.": "risk_factor_of",
    "[{a}|disease] is not a risk factor for [{b}|disease].": "risk_factor_of",
    "[{c}|drug] improved [{b}|disease].": "treatment_for",
    "We counted [{a}|disease] and [{b}|disease].": None,
}


def marked(text, *relations, document="d"):
    """From "[gout|disease] ...", with each relation as head, type and tail."""
    plain, entities = "", []
    for before, name, kind in re.findall(r"([^\[]*)(?:\[(.*?)(?:\|(\w+))?])?", text):
        plain += before
        entities += [Entity(len(plain), len(plain) + len(name), kind or "disease")] if name else []
        plain += name
    found = Sentence(plain, f"{document}_s0", document)
    return found.labelled(entities, [Relation(head, tail, kind) for head, kind, tail in relations])


def corpus(count, seed):
    draw, sentences = random.Random(seed), []
    for number in range(count):
        (a, b), (frame, kind) = draw.sample(NAMES["disease"], 2), draw.choice(list(FRAMES.items()))
        text = frame.format(a=a, b=b, c=draw.choice(NAMES["drug"])).lower()
        sentences.append(marked(text, *[(0, kind, 1)] * bool(kind), document=f"{seed}-{number}"))
    return sentences


def papers_file(name, *abstracts, first=1):
    rows = (
        {
            "pmid": str(number),
            "abstract": text,
            "year": 2000 + number,
            "first_author": f"Author{number}",
            "journal": "Trials",
        }
        for number, text in enumerate(abstracts, first)
    )
    Path(name).write_text("".join(json.dumps(row) + "\n" for row in rows))
    return name


@pytest.fixture(scope="session")
def extractor(tmp_path_factory):
    folder = tmp_path_factory.mktemp("extractor")
    write_sentences(corpus(150, 0), folder / "gold.json")
    flags = ["--encoder", ENCODER, "--epochs", 12, "--noisy-tune", 0.1]
    result = run("literature", "train", folder / "gold.json", "--out", folder / "model", *flags)
    assert result.code == 0, result.err
    return folder / "model"
