import asyncio
import gzip
import json
from pathlib import Path

import pytest
import torch
import transformers
from inspect_ai import eval as inspect_eval

from kgtrace.evals.tasks.extraction import extraction
from kgtrace.literature.corpus.files import read_gold, write_sentences
from kgtrace.literature.corpus.spert import spert_text
from kgtrace.literature.prompted import Prompted
from kgtrace.literature.refining import Refined
from kgtrace.literature.scores import score_sentences
from kgtrace.literature.sentences import fingerprint
from kgtrace.literature.spans import fitting
from kgtrace.literature.spans.packing import can_pack, read_packed
from kgtrace.literature.spans.training import train_extractor
from kgtrace.llm.interface import Probability, Reply
from kgtrace.llm.local import LocalModel
from tests.support.command import run
from tests.support.papers import ENCODER, corpus, marked


def labels(sentences):
    return [
        (
            {(s.name(e), e.type) for e in s.entities},
            {(s.name(s.entities[r.head]), r.type, s.name(s.entities[r.tail])) for r in s.relations},
        )
        for s in sentences
        if s.entities
    ]


def test_the_real_corpus_survives_both_formats(shared):
    file = shared / "literature/mdiec/dev.json.gz"
    gold, rows = read_gold([file]), json.loads(gzip.decompress(file.read_bytes()))
    assert [(r["tokens"], r["entities"]) for r in json.loads(spert_text(gold))] == [
        (r["tokens"], r["entities"]) for r in rows
    ]
    write_sentences(gold[:120], Path("brat"))
    again = labels(read_gold([Path("brat")]))
    assert [set().union(*part) for part in zip(*again, strict=True)] == [
        set().union(*part) for part in zip(*labels(gold[:120]), strict=True)
    ]


def test_brat_opens_after_an_editor_changed_its_line_ends_and_not_after_it_changed_its_words():
    Path("a.txt").write_bytes(b"\xef\xbb\xbfA title\r\nSmoking causes gout.")
    Path("a.ann").write_text(
        "T1\thealth_factors 8 15\tSmoking\r\nT2\tDisease 23 27\tgout\n\nR1\tRisk-factor-of Arg1:T1 Arg2:T2\t\n"
    )
    expected = ({("Smoking", "Health_factors"), ("gout", "disease")}, {("Smoking", "risk_factor_of", "gout")})
    assert labels(read_gold([Path("a.ann")])) == [expected]
    Path("a.txt").write_text("Another title\nSmoking causes gout.")
    assert "line 1: a.txt has other words" in run("literature", "train", "a.ann", "--out", "x").err


def test_scores_are_strict():
    gold = marked("[a] [b] [c|drug] d", (0, "hyponym_of", 1), (2, "treatment_for", 1))
    found = marked("[a] [b] [c|gene] [d]", (1, "hyponym_of", 0), (2, "treatment_for", 1))
    scores = {kind: round(m.f1.value, 3) for kind, m in score_sentences([gold], [found]).items()}
    assert scores == {"entities": 0.571, "relations": 0, "relations_untyped": 0.5}


def test_the_span_model_beats_the_dictionary_on_unseen_sentences(extractor):
    write_sentences(corpus(60, 1), Path("test.json"))
    ways = ({"extractor": str(extractor)}, {"dictionary": str(extractor.parent / "gold.json")})
    logs = inspect_eval([extraction("test.json", **way) for way in ways], model="none", display="none")
    spans, dictionary = ({name: m.value for name, m in log.results.scores[0].metrics.items()} for log in logs)
    assert spans["entities/f1"] > 0.95
    assert spans["relations/f1"] > 0.9 > dictionary["relations/f1"]
    assert logs[0].eval.metadata["sentences_left_out"] > 0


@pytest.mark.parametrize("kind", ["bert", "mpnet", "roberta", "xlm-roberta"])
@pytest.mark.parametrize("seed", range(3))
def test_sentences_that_share_a_row_are_read_as_each_is_alone(kind, seed):
    transformers.set_seed(seed)
    sizes = {"hidden_size": 32, "intermediate_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2}
    config = transformers.AutoConfig.for_model(kind, vocab_size=50, initializer_range=0.3, **sizes)
    encoder, lengths = transformers.AutoModel.from_config(config).eval(), torch.randint(3, 70, (9,))
    mask = (torch.arange(72) < lengths[:, None]).long()
    input_ids, widths = torch.randint(5, 50, mask.shape), []
    alone = [encoder(input_ids=ids[None, :n]).last_hidden_state[0] for ids, n in zip(input_ids, lengths, strict=True)]
    encoder.embeddings.register_forward_hook(lambda _, __, vectors: widths.append(vectors.shape[:2].numel()))
    assert can_pack(encoder)
    assert torch.allclose(read_packed(encoder, input_ids, mask)[mask.bool()], torch.cat(alone), atol=1e-4)
    assert widths[0] < 1.2 * lengths.sum()


def test_annotating_spert_keeps_its_tokens_and_order_and_ignores_its_labels(extractor):
    tokens = ["[CLS]", "lit", "##hium", "improved", "gout", ".", "[SEP]"]
    rows = [{"tokens": tokens, "entities": [{"type": "gene", "start": 3, "end": 4}], "orig_id": "z"}, {"tokens": []}]
    Path("in.json").write_text(json.dumps([*rows, {"tokens": ["gout", "and"] * 400}]))
    assert run("literature", "annotate", "in.json", "--extractor", extractor, "--out", "out.json").code == 0
    first, second, third = json.loads(Path("out.json").read_text())
    assert (first["tokens"], first["orig_id"], second["entities"], len(third["tokens"])) == (tokens, "z", [], 800)
    assert first["entities"] == [{"type": "drug", "start": 1, "end": 3}, {"type": "disease", "start": 4, "end": 5}]
    assert first["relations"] == [{"type": "treatment_for", "head": 0, "tail": 1}]


def test_selection_takes_new_sentences_with_both_ends_of_the_wanted_relation(extractor):
    write_sentences([*corpus(80, 2), *corpus(150, 0)], Path("pool.json"))
    flags = ["--relation", "treatment_for", "--clusters", 3, "--top", 2, "--each", 2]
    assert run("literature", "select", "pool.json", "--extractor", extractor, "--out", "next", *flags).code == 0
    picked = read_gold([Path("next")])
    assert 2 <= len(picked) <= 4
    assert all("improved" in sentence.text for sentence in picked)
    assert set(map(fingerprint, picked)).isdisjoint(map(fingerprint, corpus(150, 0)))


def test_training_that_was_stopped_ends_with_the_same_weights(monkeypatch):
    gold, settings, step = corpus(12, 0), fitting.Settings(encoder=ENCODER, epochs=2), fitting._step
    whole = train_extractor(gold, settings).network.state_dict()
    monkeypatch.setattr(fitting, "SAVE_EVERY_SECONDS", 0)
    with monkeypatch.context() as killed:
        killed.setattr(fitting, "_step", lambda *given: 1 / 0 if Path("c.pt").exists() else step(*given))
        with pytest.raises(ZeroDivisionError):
            train_extractor(gold, settings, Path("c.pt"))
    resumed = train_extractor(gold, settings, Path("c.pt")).network.state_dict()
    assert all(torch.equal(whole[name], resumed[name]) for name in whole)


class Scripted:
    def __init__(self, chances=(), answers=()):
        self.chances, self.answers = list(chances), list(answers)

    async def probability(self, messages):
        return Probability(value=self.chances.pop(0), source="logprobs")

    async def write(self, messages, schema, *, max_tokens):
        return Reply(answer=self.answers.pop(0))


def test_a_models_phrases_count_only_where_the_sentence_has_them():
    named = [{"name": name, "type": "disease"} for name in ("GOUT", "kidney failur", "kidney", "cancer")]
    answers = [{"entities": named}, {"kinds": ["risk_factor_of"]}, {"pairs": [{"A": "Gout", "B": "kidney failure"}]}]
    found = asyncio.run(Prompted(Scripted(answers=answers)).extract([marked("Gout harms, up to kidney failure.")]))
    assert labels(found) == labels([marked("[Gout] harms, up to [kidney failure].", (0, "risk_factor_of", 1))])


@pytest.mark.parametrize(
    ("chances", "kind"), [([0.9], "risk_factor_of"), ([0.1, 0.8], "treatment_for"), ([0.1, 0.2], None)]
)
def test_a_low_score_gets_one_more_try(chances, kind):
    again = {"head": "folate", "head_type": "drug", "relation": "treatment_for", "tail": "gout", "tail_type": "disease"}
    refiner = Refined(None, Scripted(chances, [again]))
    found = asyncio.run(refiner.refine(marked("[Folate] eased [gout].", (0, "risk_factor_of", 1))))
    assert [relation.type for relation in found.relations] == [kind] * bool(kind)
    assert found.entities[0].type == ("drug" if kind == "treatment_for" else "disease")


def test_a_real_model_extracts_and_refines_within_the_schema():
    async def extract():
        await (model := LocalModel("HuggingFaceTB/SmolLM2-135M-Instruct")).start()
        try:
            return await Refined(Prompted(model), model).extract([marked("Lithium improved depression.")])
        finally:
            await model.close()

    [found] = asyncio.run(extract())
    assert "Lithium" in map(found.name, found.entities)
    assert all(0.5 <= relation.score <= 1 for relation in found.relations)
