"""The nearest names in a graph by meaning: sentence-transformers over a Chroma index."""

import os
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

from kgtrace.errors import ModelError
from kgtrace.evidence.lexicon import Lexicon
from kgtrace.files.cache import cache_folder, cached, remembered_digest, text_digest
from kgtrace.files.progress import progress_bar
from kgtrace.llm.hub import model_folder
from kgtrace.schema import Node

DEFAULT_EMBEDDER = "sentence-transformers/all-MiniLM-L6-v2"
_FORMAT = "1"
_BATCH = 2000  # Chroma refuses batches much above 5,000.
_COLLECTION = "names"


class NameVectors:
    """Nothing is loaded until a name is asked for. Only the graph's names are stored, never a query."""

    def __init__(self, lexicon: Lexicon, embedder: str = DEFAULT_EMBEDDER) -> None:
        self._lexicon, self._embedder = lexicon, embedder

    def nearest(self, texts: Sequence[str], count: int) -> list[list[tuple[Node, float]]]:
        """For each text, the nearest nodes with their cosines."""
        if not self._lexicon.names:
            return [[] for _ in texts]
        graph, found = self._lexicon.graph, []
        for start in range(0, len(texts), _BATCH):
            hits = self._collection.query(
                query_embeddings=self._embed(texts[start : start + _BATCH]),
                n_results=count,
                include=["distances"],
            )
            for numbers, distances in zip(hits["ids"], hits["distances"], strict=True):
                scored = [(graph.at(int(n)), round(1 - d, 3)) for n, d in zip(numbers, distances, strict=True)]
                found.append(sorted(scored, key=lambda hit: (-hit[1], hit[0].id)))
        return found

    def _embed(self, texts: Sequence[str]) -> Any:
        return self._model.encode([text.lower() for text in texts], batch_size=64, show_progress_bar=False)

    @cached_property
    def _model(self) -> Any:
        folder = model_folder(self._embedder)
        import transformers
        from sentence_transformers import SentenceTransformer

        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        try:
            return SentenceTransformer(str(folder), local_files_only=True)
        except (OSError, ValueError) as error:
            raise ModelError(
                f"{self._embedder} does not load as an embedder. Give --embedder a sentence-transformers model."
            ) from error

    @cached_property
    def _collection(self) -> Any:
        from chromadb.errors import ChromaError

        weights = sorted(model_folder(self._embedder).glob("*.safetensors"))
        names = map("{}:{}".format, self._lexicon.numbers, self._lexicon.names)
        folder = cache_folder("vectors") / text_digest(_FORMAT, *map(remembered_digest, weights), *names)[:24]
        notice = f"Embedding the graph's {len(self._lexicon.names):,} names with {self._embedder} (once)."
        return cached(folder, self._build, self._open, ChromaError, notice=notice)

    def _open(self, folder: Path) -> Any:
        client = _client(folder)
        try:
            collection = client.get_collection(_COLLECTION, embedding_function=None)
            if collection.count() != len(self._lexicon.names):
                raise ValueError("names are missing")
        except BaseException:
            client.close()
            raise
        return collection

    def _build(self, folder: Path) -> None:
        # A wide search makes the approximate index agree with an exact one, so that links can be repeated.
        search = {"space": "cosine", "ef_search": 200, "ef_construction": 100}
        by_length = sorted(zip(self._lexicon.names, self._lexicon.numbers, strict=True), key=lambda e: len(e[0]))
        with _client(folder) as client, progress_bar() as progress:
            collection = client.create_collection(_COLLECTION, configuration={"hnsw": search}, embedding_function=None)
            task = progress.add_task("Names", total=len(by_length))
            for start in range(0, len(by_length), _BATCH):
                names, numbers = zip(*by_length[start : start + _BATCH], strict=True)
                collection.add(ids=list(map(str, numbers)), embeddings=self._embed(names))
                progress.advance(task, len(names))


def _client(folder: Path) -> Any:
    import chromadb
    from chromadb.config import Settings

    # Chroma also takes settings from the environment, where they could point it at a server or a tracer.
    settings = Settings(
        chroma_api_impl="chromadb.api.rust.RustBindingsAPI",
        anonymized_telemetry=False,
        chroma_otel_granularity=None,
        chroma_otel_collection_endpoint="",
    )
    return chromadb.PersistentClient(os.fspath(folder), settings)
