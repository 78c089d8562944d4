"""The steps of `kgtrace literature` that join several parts: their inputs are opened and checked here."""

import json
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, closing
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Literal

import polars as pl

from kgtrace.agents.case_prompt import style_for
from kgtrace.cohort.codes import category_title
from kgtrace.errors import InputError
from kgtrace.files.cache import SEAL, file_digest
from kgtrace.files.folders import Layout
from kgtrace.files.progress import note
from kgtrace.files.run_folder import JOURNAL_FILE, RUN_FILE, Journal, RunInfo, begin_run, check_resumable
from kgtrace.files.writing import drafting
from kgtrace.graph.arrays import BUILT_FILES, open_built, write_built
from kgtrace.graph.contents import Contents, Description
from kgtrace.graph.sources import Source, read_sources
from kgtrace.graph.store import Graph
from kgtrace.linking.vectors import Embedder
from kgtrace.literature.annotating import pre_annotate
from kgtrace.literature.building import Built, Fusion, ReadShards, add_papers, assemble
from kgtrace.literature.confidence import read_impact_factors
from kgtrace.literature.corpus.files import check_labels_output, read_gold, read_sentences, write_sentences
from kgtrace.literature.dictionary import Dictionary
from kgtrace.literature.edge_tables import read_edge_table, read_mapping
from kgtrace.literature.entries import Reader, Skipped, entries_of
from kgtrace.literature.library import LIBRARY_FILE, Entry, Library
from kgtrace.literature.papers.paper import Paper
from kgtrace.literature.papers.reading import files_in
from kgtrace.literature.prompted import PROMPT_VERSION, Prompted
from kgtrace.literature.refining import Refined
from kgtrace.literature.sentences import Extractor, Sentence
from kgtrace.literature.spans.card import read_card
from kgtrace.literature.vocabularies import dictionary_of, umls_concepts
from kgtrace.llm.address import NO_MODEL, locate
from kgtrace.llm.backends import make_model
from kgtrace.llm.interface import Model
from kgtrace.llm.journaled import JournaledModel
from kgtrace.runs.cluster import check_scheduler, connected
from kgtrace.schema import Edge, Frozen
from kgtrace.settings import DEFAULT_EMBEDDER
from kgtrace.tools.studies import ASPECTS, Aspect, Filter, disorder_nodes, every_fact

Refine = Literal["auto", "always", "never"]
MIN_SCORE = 0.3
_LAYOUT = Layout(RUN_FILE, {RUN_FILE: RunInfo}, state=(LIBRARY_FILE, JOURNAL_FILE), results=BUILT_FILES, alone=True)


@dataclass(frozen=True)
class Readers:
    """Papers may be unpublished or licensed, so they too go to another machine only where it is named."""

    extractor: Path | None = None
    model: str = NO_MODEL
    refine: Refine = "auto"
    base_url: str | Sequence[str] | None = None
    allow_remote: Sequence[str] = ()
    concurrency: int = 8

    def check(self, *, needed: bool) -> None:
        has_model = locate(self.model, self.base_url, self.allow_remote) is not None
        if self.extractor:
            read_card(self.extractor)
        if needed and not (self.extractor or has_model):
            raise InputError(
                "Nothing is there to read with. Give an --extractor from `kgtrace literature train`, or a --model."
            )
        if self.refine == "always" and not has_model:
            raise InputError("Refinement needs a language model. Give --model too.")

    def spans(self) -> Extractor | None:
        if self.extractor is None:
            return None
        from kgtrace.literature.spans.extractor import SpanExtractor

        return SpanExtractor.load(self.extractor)

    @asynccontextmanager
    async def started(self, journal: Path | None = None) -> AsyncIterator[tuple[Model | None, bool]]:
        """The model, and whether it is to refine. A small one does more harm than good there."""
        address = locate(self.model, self.base_url, self.allow_remote)
        async with AsyncExitStack() as stack:
            model = make_model(address) if address else None
            if model is None:
                yield None, False
                return
            stack.push_async_callback(model.close)
            is_large = style_for((await model.start()).parameters) == "prose"
            model = JournaledModel(model, stack.enter_context(closing(Journal(journal))), self.concurrency)
            yield model, is_large if self.refine == "auto" else self.refine == "always"


def extractor_of(spans: Extractor | None, model: Model | None, refines: bool) -> Extractor:
    first = spans or (model and Prompted(model))
    assert first
    return Refined(first, model) if model and refines else first


async def build(
    documents: Sequence[Path],
    out: Path,
    readers: Readers,
    *,
    graph: Sequence[str] = (),
    ontology: Sequence[Path] = (),
    edges: Sequence[Path] = (),
    mapping: Path | None = None,
    umls: Path | None = None,
    impact_factors: Path | None = None,
    embedder: str = DEFAULT_EMBEDDER,
    min_score: float = MIN_SCORE,
    abstracts_only: bool = False,
    scheduler: str | None = None,
) -> Built:
    _LAYOUT.check(out, [documents, ontology, edges, mapping, umls, impact_factors])
    readers.check(needed=True)
    if scheduler:
        check_scheduler(scheduler, readers.allow_remote)
    files = files_in(documents)
    if any(Path(place).expanduser().resolve() == out.resolve() for place in graph):
        raise InputError("--graph is the graph to merge with, and cannot be --out too. The same --out adds papers.")
    settings = {"model": readers.model, "refine": readers.refine, "abstracts_only": abstracts_only}
    inputs = {
        "extractor": file_digest(readers.extractor / SEAL) if readers.extractor else "",
        "prompts": str(PROMPT_VERSION),
    }
    info = RunInfo(settings={"command": "literature build", **settings}, inputs=inputs)
    check_resumable(out, info)
    if umls:
        umls_concepts(umls, ())
    fusion = Fusion(
        Embedder(embedder),
        list(read_sources(graph, category_title)),
        list(read_sources(list(map(str, ontology)))),
        [Source(str(file), "edge table", read_edge_table(file, read_mapping(mapping))) for file in edges],
        umls,
        read_impact_factors(impact_factors) if impact_factors else {},
        min_score,
    )
    async with AsyncExitStack() as stack:
        held = stack.enter_context(_LAYOUT.opened(out))
        spans = None if scheduler else readers.spans()
        cluster = await stack.enter_async_context(connected(scheduler, readers.allow_remote)) if scheduler else None
        model, refines = await stack.enter_async_context(readers.started(out))
        begin_run(out, info)
        if model and readers.extractor and not refines and readers.refine == "auto":
            note(f"{readers.model} is small, so it does not refine. --refine always makes it.")
        read: ReadShards
        if cluster:
            theirs = replace(readers, extractor=readers.extractor and readers.extractor.absolute())
            read = partial(cluster.map, partial(_reading_on_worker, theirs, refines, abstracts_only))
        else:
            read = partial(_read_here, Reader(extractor_of(spans, model, refines), model, abstracts_only))
        library = stack.enter_context(closing(Library(out)))
        added = await add_papers(files, library, read)
        return await assemble(library, fusion, model if refines else None, held, *added)


async def _read_here(reader: Reader, shards: Iterator[list[Paper]]) -> AsyncIterator[list[Entry | Skipped]]:
    for papers in shards:
        yield await entries_of(reader, papers)


@asynccontextmanager
async def _reading_on_worker(
    readers: Readers, refines: bool, abstracts_only: bool
) -> AsyncIterator[Callable[[list[Paper]], Awaitable[list[Entry | Skipped]]]]:
    async with readers.started() as (model, _):
        yield partial(entries_of, Reader(extractor_of(readers.spans(), model, refines), model, abstracts_only))


async def annotate(
    documents: Sequence[Path], out: Path, readers: Readers, gold: Sequence[Path], ontology: Sequence[Path]
) -> list[Sentence]:
    check_labels_output(out)
    readers.check(needed=not (gold or ontology))
    sentences, confirmed = read_sentences(documents), Dictionary.of_gold(read_gold(gold)) if gold else None
    tables = [source.contents.nodes for source in read_sources(list(map(str, ontology)))]
    async with readers.started() as (model, _):
        sources = (
            readers.spans(),
            confirmed,
            Prompted(model) if model else None,
            dictionary_of(tables) if tables else None,
        )
        write_sentences(labelled := await pre_annotate(sentences, *sources), out)
    return labelled


def filter_graph(graph: Graph, wanted: Filter, out: Path) -> Description:
    """The edges that pass, with their nodes."""
    whole = graph.store.contents()
    passing = pl.Series(
        [
            wanted.passes(Edge(relation="", source="", attributes=json.loads(text)))
            for text in whole.claims["attributes"]
        ],
        dtype=pl.Boolean,
    )
    edges = whole.edges.filter(passing[whole.edges["claim"]])
    if edges.is_empty():
        raise InputError(
            "No edge passes those filters. An edge that does not state a year, say, passes no filter on it."
        )
    used = pl.concat([edges["x"], edges["y"]]).unique().sort()
    edges = edges.with_columns(
        pl.col("x", "y").replace_strict(used, pl.int_range(len(used), dtype=pl.Int32, eager=True))
    )
    with drafting(out, public=True) as folder:
        folder.mkdir()
        write_built(Contents(whole.nodes[used], edges, whole.claims), folder)
        return open_built(folder).description


class Overlap(Frozen):
    """The names of what each graph joins to a disorder. Two nodes are one if they share an id or a name."""

    both: tuple[str, ...]
    first_only: tuple[str, ...]
    second_only: tuple[str, ...]


def compare_coverage(disorder: str, first: Graph, second: Graph) -> dict[Aspect, Overlap]:
    places, found = [disorder_nodes(graph, disorder) for graph in (first, second)], {}
    for aspect in ASPECTS:
        ours, theirs = (
            list(dict.fromkeys(fact.node for fact in every_fact(graph, nodes, aspect, Filter())))
            for graph, nodes in zip((first, second), places, strict=True)
        )
        keys = [{key for node in side for key in (node.id, node.name.lower())} for side in (ours, theirs)]
        found[aspect] = Overlap(
            both=[node.name for node in ours if {node.id, node.name.lower()} & keys[1]],
            first_only=[node.name for node in ours if not {node.id, node.name.lower()} & keys[1]],
            second_only=[node.name for node in theirs if not {node.id, node.name.lower()} & keys[0]],
        )
    return found
