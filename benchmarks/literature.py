"""The literature pipeline on MDIEC and on the papers in the shared data.

Usage: python -m benchmarks.literature WORK_FOLDER [PART...], with the parts: extraction, speed, refinement, selection,
effects, graph and import. It resumes in that folder. The parts speed, effects and graph need the first one's extractor.
"""

import asyncio
import gzip
import json
import random
import resource
import shutil
import sys
import time
import zlib
from collections.abc import Iterator
from itertools import product
from pathlib import Path

import numpy as np
import polars as pl

import kgtrace
from benchmarks.measure import DATA, KGTRACE, SUBGRAPH, measure, report
from benchmarks.risk import COHORTS
from kgtrace.evidence.studies import is_reported
from kgtrace.graph.effect_columns import to_attributes
from kgtrace.literature.corpus.files import read_gold
from kgtrace.literature.dictionary import Dictionary
from kgtrace.literature.library import Library
from kgtrace.literature.papers.paper import Paper, Passage
from kgtrace.literature.papers.reading import read_papers
from kgtrace.literature.ratios import ratios_in
from kgtrace.literature.refining import Refined
from kgtrace.literature.scores import score_sentences
from kgtrace.literature.selecting import select_sentences
from kgtrace.literature.sentences import ENTITY_TYPES, RELATION_TYPES, Entity, Relation, Sentence
from kgtrace.literature.spans.card import CARD_FILE
from kgtrace.literature.spans.extractor import SpanExtractor
from kgtrace.literature.spans.fitting import Settings
from kgtrace.literature.spans.training import run_training, train_extractor
from kgtrace.literature.triplets import Triplet, triplets_of
from kgtrace.llm.local import LocalModel

MDIEC, ARTICLES = DATA / "literature" / "mdiec", DATA / "literature" / "articles"
ABSTRACTS = ARTICLES / "abstracts.jsonl.gz"
MINI = Settings(encoder="sentence-transformers/all-MiniLM-L6-v2", epochs=8, learning_rate=4e-4)
TARGETS = {"entities": 0.7, "relations": 0.35}


def scored(what: str, gold: list[Sentence], found: list[Sentence], targets: bool = False) -> None:
    for kind, result in score_sentences(gold, found).items():
        target = TARGETS.get(kind) if targets else None
        figure = f"F1 {result.f1}, precision {result.precision or 0:.3f}, recall {result.recall:.3f} of {result.gold}"
        report(f"{what}, {kind}", figure, str(target), target and result.f1.value >= target)


def gold_of(part: str) -> list[Sentence]:
    return read_gold([MDIEC / f"{part}.json.gz"])


def extraction(work: Path) -> None:
    dev, test = gold_of("dev"), gold_of("test_sample")
    minutes = run_training(dev, [], Settings(), work / "extractor").training_seconds / 60
    report("Minutes of training", round(minutes), "under 60", minutes < 60)
    scored("Span model", test, asyncio.run(SpanExtractor.load(work / "extractor").extract(test)), targets=True)
    scored("Dictionary", test, asyncio.run(Dictionary.of_gold(dev).extract(test)))


def brief_extractor(work: Path) -> SpanExtractor:
    """The default encoder, trained for three epochs."""
    if not (work / "brief" / CARD_FILE).exists():
        run_training(gold_of("dev"), [], Settings(epochs=3), work / "brief")
    return SpanExtractor.load(work / "brief")


def speed(work: Path) -> None:
    extractor, peaks = SpanExtractor.load(work / "extractor"), []
    start = time.perf_counter()
    for paper in read_papers([ABSTRACTS], print):
        extractor.read([sentence for sentence, _ in paper.sentences()])
        peaks.append(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6)
    rate = len(peaks) / (time.perf_counter() - start)
    report("Abstracts a second", f"{rate:.2f}, or {234_087 / rate / 3600:.0f} hours for 234,087", "2", rate >= 2)
    report("Peak GB after 20, 60, 120 and all", [round(peaks[n], 2) for n in (19, 59, 119, -1)])


def refinement(work: Path) -> None:
    test = gold_of("test_sample")
    found = asyncio.run(brief_extractor(work).extract(test))
    gold, before = zip(*random.Random(0).sample(list(zip(test, found, strict=True)), 80), strict=True)

    async def with_model() -> None:
        await (model := LocalModel("HuggingFaceTB/SmolLM2-360M-Instruct")).start()
        scored("80 sentences, span model", gold, before)
        scored("The same, refined", gold, await asyncio.gather(*map(Refined(None, model).refine, before)))
        await model.close()

    asyncio.run(with_model())


def selection(work: Path) -> None:
    """Within the dev set: 100 sentences to start from, then 100 more by each method."""
    dev = gold_of("dev")
    held, pool = ([s for s in dev if (zlib.crc32(s.document.encode()) % 4 == 0) == side] for side in (True, False))
    for seed in range(2):
        settings, draw = MINI.model_copy(update={"seed": seed}), random.Random(seed)
        start = draw.sample(pool, 100)
        first, rest = train_extractor(start, settings), [s for s in pool if s not in start]
        scored(f"Seed {seed}, the first 100", held, asyncio.run(first.extract(held)))
        picked = {sentence.id for sentence in select_sentences(rest, first, seed=seed)}
        for name, more in (("active", [s for s in rest if s.id in picked]), ("random", draw.sample(rest, len(picked)))):
            size = f"{len(more)} more, with {sum(len(s.words) for s in more)} words"
            scored(
                f"Seed {seed}, {name}, {size}", held, asyncio.run(train_extractor(start + more, settings).extract(held))
            )


def pubtator_sentences(file: Path) -> Iterator[Sentence]:
    """With the corpus's mentions, and a risk between each chemical and each disease that it is said to induce."""
    for record in gzip.decompress(file.read_bytes()).decode().strip().split("\n\n"):
        title, abstract, *lines = record.strip().splitlines()
        rows = [line.split("\t") for line in lines]
        induced = {(row[2], row[3]) for row in rows if row[1] == "CID"}
        mentions = [(int(row[1]), int(row[2]), row[5]) for row in rows if row[1] != "CID"]
        passages = [Passage(part="abstract", text=line.split("|", 2)[2]) for line in (title, abstract)]
        for sentence, _ in Paper(pmid=title.partition("|")[0], passages=passages).sentences():
            own = [m for m in mentions if m[0] - sentence.start >= 0 and m[1] - sentence.start <= len(sentence.text)]
            entities = [Entity(start - sentence.start, end - sentence.start, "disease") for start, end, _ in own]
            pairs = (
                pair for pair in product(range(len(own)), repeat=2) if (own[pair[0]][2], own[pair[1]][2]) in induced
            )
            yield sentence.labelled(entities, [Relation(*pair, "risk_factor_of") for pair in pairs])


def effects(work: Path) -> None:
    """The rules were written on the articles. This prints what they attach in the other corpora, to be read."""
    pubtator = sorted((DATA / "literature" / "linking").glob("*.pubtator.gz"))
    every = [*gold_of("dev"), *gold_of("test_sample"), *(s for file in pubtator for s in pubtator_sentences(file))]
    gold = list({sentence.text: sentence for sentence in every if ratios_in(sentence.text)}.values())
    report("Sentences with a ratio, and their ratios", (len(gold), sum(len(ratios_in(s.text)) for s in gold)))
    passage = Passage(part="abstract", text="")
    extracted = asyncio.run(SpanExtractor.load(work / "extractor").extract(gold))
    for labels, sentences in (("the span model's", extracted), ("the corpora's", gold)):
        attached: list[Triplet] = [
            triplet
            for sentence in sentences
            for triplet in triplets_of(Paper(passages=[passage]), [(sentence, passage)])[0]
            if triplet.effect
        ]
        report(f"Effect sizes attached, with {labels} entities and relations", len(attached))
        for t in random.Random(0).sample(attached, min(50, len(attached))):
            print(
                f"{t.head.name} | {t.relation} | {t.tail.name} | {t.effect and to_attributes(t.effect)}\n  {t.sentence}"
            )


def graph(work: Path) -> None:
    build = [*KGTRACE, "literature", "build", ARTICLES / "jats", ABSTRACTS, "--extractor", work / "extractor"]
    print(cost := measure(*build, "--graph", SUBGRAPH, "--out", work / "mdkg"), cost.output)
    texts = {entry.paper.ids[0]: entry.paper.text for entry in Library(work / "mdkg")}
    claims = kgtrace.load_graph(work / "mdkg").store.contents().claims.filter(source="MDKG")
    quoted = sum(said["sentence"] in texts[said["paper"]] for said in map(json.loads, claims["attributes"]))
    report("Edges whose sentence is in their paper", f"{quoted} of {len(claims)}", "all", quoted == len(claims))
    for cohort in COHORTS:
        citing_papers(cohort, work / "mdkg", work / f"run-{cohort}")
    # The copy holds the papers as they were read, so none is read again.
    shutil.copytree(work / "mdkg", work / "alone", dirs_exist_ok=True)
    measure(*build, "--out", work / "alone")
    citing_papers("meps", work / "alone", work / "run-meps-alone")


def citing_papers(cohort: str, graph: Path, out: Path) -> None:
    kgtrace.trace(COHORTS[cohort], graph, "none", out, targets="depression", split="test")
    traces = kgtrace.read_traces(out)
    cited = [[p for p in t.paths if any(p.id in step.cites for step in t.steps)] for t in traces]
    citing = sum(any(is_reported(edge) for path in paths for edge in path.edges) for paths in cited)
    report(f"Traces for depression that cite a paper ({out.name})", f"{citing} of {len(traces)}", "one", citing > 0)
    report("Traces that pass the verifier", sum(not trace.problems for trace in traces))


def write_edge_table(
    file: Path, nodes: int = 1_640_000, edges: int = 10_700_000, with_context: int = 1_900_000
) -> None:
    """Of the published graph's size. Heads take every node in turn, and tails favour hubs."""
    draw = np.random.default_rng(0)
    texts = [json.loads(line)["abstract"] for line in gzip.decompress(ABSTRACTS.read_bytes()).splitlines()]
    sentences = pl.Series([part for text in texts for part in " ".join(text.split()).split(". ")])
    with file.open("wb") as table:
        for start in range(0, edges, 100_000):
            rows = np.arange(start, start + 100_000)
            ends = {"head": rows % nodes, "tail": (nodes * draw.random(len(rows)) ** 3).astype(int)}
            frame = pl.DataFrame(ends | {"row": rows, "relation": draw.choice(RELATION_TYPES, len(rows))})
            context = {
                "sentence": pl.lit(sentences[draw.integers(len(sentences), size=len(rows))]) + pl.format(" {}.", "row"),
                "paper": pl.format("PMID:{}", pl.col("row") // 8),
                "year": pl.col("row") % 25 + 2000,
                "conditions": pl.when(pl.col("row") % 5 == 0).then(pl.lit("women")),
            }
            frame.select(
                "relation",
                **{end: pl.format("generated entity number {}", end) for end in ends},
                **{f"{end}_type": (pl.col(end) % 9).replace_strict(dict(enumerate(ENTITY_TYPES))) for end in ends},
                **{name: pl.when(pl.col("row") < with_context).then(value) for name, value in context.items()},
            ).write_csv(table, include_header=not start)


def importing(work: Path) -> None:
    if not (file := work / "edges.csv").exists():
        write_edge_table(file)
    cost = measure(*KGTRACE, "literature", "import", file, "--out", work / f"imported-{time.time_ns()}")
    report(
        f"Import of {file.stat().st_size / 1e9:.1f} GB", cost, "120 s, 4 GB", cost.seconds < 120 and cost.gigabytes < 4
    )
    print(cost.output.splitlines()[0])


if __name__ == "__main__":
    parts = {part.__name__: part for part in (extraction, speed, refinement, selection, effects, graph)} | {
        "import": importing
    }
    Path(sys.argv[1]).mkdir(parents=True, exist_ok=True)
    for name in sys.argv[2:] or parts:
        parts[name](Path(sys.argv[1]))
