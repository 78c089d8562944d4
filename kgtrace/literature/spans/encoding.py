"""Sentences as an encoder's tokens."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import torch
import transformers

from kgtrace.errors import ModelError
from kgtrace.literature.sentences import Sentence
from kgtrace.literature.spans.network import Batch
from kgtrace.llm.hub import model_folder

_LONGEST_WORD, _LONGEST_WINDOW = 12, 380


@dataclass(frozen=True)
class Window:
    """The words of a sentence from `first` on, each as its tokens. Nearly every sentence is one window."""

    sentence: int
    first: int
    words: list[list[int]]

    @property
    def size(self) -> int:
        return sum(map(len, self.words)) + 2


def load_encoder(name: str) -> tuple[Any, Any]:
    """With its tokenizer."""
    folder = model_folder(name)
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
        if tokenizer.cls_token_id is None or tokenizer.sep_token_id is None:
            raise ValueError("its tokenizer has no marks for a sentence's start and end")
        return transformers.AutoModel.from_pretrained(folder, dtype="float32"), tokenizer
    except (OSError, ValueError, KeyError) as error:
        raise ModelError(
            f"{name} does not load as an encoder ({str(error).splitlines()[0][:160]}). "
            "Name one like BERT, with safetensors weights."
        ) from error


class Speller:
    def __init__(self, tokenizer: Any, lowercase: bool) -> None:
        self.tokenizer, self._lowercase = tokenizer, lowercase
        self._tokens = lru_cache(100_000)(self._spell)

    def _spell(self, word: str) -> list[int]:
        tokens: list[int] = self.tokenizer.encode(f" {word[:100]}", add_special_tokens=False)
        return tokens[:_LONGEST_WORD] or [self.tokenizer.unk_token_id]

    def windows(self, sentences: Sequence[Sentence]) -> Iterator[Window]:
        for number, sentence in enumerate(sentences):
            window, size = Window(number, 0, []), 0
            for place, word in enumerate(sentence.words):
                tokens = self._tokens(word.lower() if self._lowercase else word)
                if size + len(tokens) > _LONGEST_WINDOW:
                    yield window
                    window, size = Window(number, place, []), 0
                window.words.append(tokens)
                size += len(tokens)
            if window.words:
                yield window

    def batch(self, windows: Sequence[Window]) -> Batch:
        # Few distinct lengths keep the CPU's cache of compiled kernels, and so memory, small.
        longest = -(-max(window.size for window in windows) // 4) * 4
        lengths = [len(window.words) for window in windows]
        input_ids = torch.full((len(windows), longest), self.tokenizer.pad_token_id)
        pooling = torch.zeros(len(windows), max(lengths) + 2, longest)
        for row, window in enumerate(windows):
            words = [[self.tokenizer.cls_token_id], *window.words, [self.tokenizer.sep_token_id]]
            input_ids[row, : window.size] = torch.tensor([token for word in words for token in word])
            owners = [number for number, word in enumerate(words) for _ in word]
            pooling[row, owners, range(window.size)] = torch.tensor([1 / len(words[number]) for number in owners])
        return Batch(input_ids, (pooling.sum(1) > 0).long(), pooling, lengths)


def in_batches(windows: Sequence[Window], tokens: int) -> Iterator[list[Window]]:
    """In the order given, each of about this many tokens with its padding."""
    batch: list[Window] = []
    for window in windows:
        if batch and max(w.size for w in (*batch, window)) * (len(batch) + 1) > tokens:
            yield batch
            batch = []
        batch.append(window)
    if batch:
        yield batch
