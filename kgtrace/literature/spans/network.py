"""An encoder with two heads: one types every span of words, and one relates every pair of chosen spans."""

from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor, nn

from kgtrace.literature.spans.packing import can_pack, read_packed

WIDEST_SPAN = 12
_WIDTH = 256
_DISTANCES = torch.tensor([0, 1, 2, 3, 4, 6, 8, 12, 16, 24, 36])
_MOST_BETWEEN = 5


@dataclass(frozen=True)
class Batch:
    """`pooling[b, w]` averages the tokens of word `w`. Word 0 is the sentence's opening mark, and the last its end."""

    input_ids: Tensor
    attention_mask: Tensor
    pooling: Tensor
    lengths: list[int]


class SpanHead(nn.Module):
    def __init__(self, hidden: int, types: int) -> None:
        super().__init__()
        self.parts = nn.Linear(hidden, 5 * _WIDTH)
        self.widths = nn.Embedding(WIDEST_SPAN, _WIDTH)
        self.out = nn.Sequential(nn.GELU(), nn.Linear(_WIDTH, types + 1))
        # Each word's own tag is a second, denser thing to learn from the same labels.
        self.tags = nn.Linear(hidden, 2 * types + 1)
        nn.init.normal_(self.widths.weight, std=0.1)

    def forward(self, words: Tensor) -> Tensor:
        """`[b, i, k]` is the span of `k + 1` words from the sentence's word `i`. Class 0 is no entity."""
        before, first, inside, last, after = self.parts(words).float().chunk(5, -1)
        starts = torch.arange(1, words.shape[1] - 1, device=words.device)[:, None]
        widths = torch.arange(WIDEST_SPAN, device=words.device)
        ends, sums = (starts + widths).clamp(max=words.shape[1] - 2), inside.cumsum(1)
        means = (sums[:, ends] - sums[:, starts - 1]) / (widths + 1)[:, None]
        opening, closing = before[:, :-2] + first[:, 1:-1], last[:, 1:-1] + after[:, 2:]
        logits: Tensor = self.out(opening[:, :, None] + closing[:, ends - 1] + means + self.widths.weight)
        return logits.float()


class PairHead(nn.Module):
    def __init__(self, hidden: int, types: int, relations: int) -> None:
        super().__init__()
        self._types = types
        self.words = nn.Linear(hidden, 6 * _WIDTH)
        self.kinds = nn.Embedding(types, _WIDTH)
        self.roles = nn.Sequential(nn.LayerNorm(_WIDTH), nn.Linear(_WIDTH, 4 * _WIDTH))
        self.kind_pairs = nn.Embedding(types * types, _WIDTH)
        self.distances = nn.Embedding(2 * (len(_DISTANCES) + 1), _WIDTH)
        self.crossed = nn.Embedding(2 * (_MOST_BETWEEN + 1), _WIDTH)
        self.between = nn.Linear(2 * _WIDTH, _WIDTH)
        self.norm = nn.LayerNorm(_WIDTH)
        self.others = nn.Sequential(nn.Linear(4 * _WIDTH, _WIDTH), nn.GELU())
        self.out = nn.Sequential(nn.Dropout(0.2), nn.Linear(_WIDTH, relations + 1))
        for table in (self.kinds, self.kind_pairs, self.distances, self.crossed):
            nn.init.normal_(table.weight, std=0.3)

    def forward(self, words: Tensor, spans: Tensor) -> Tensor:
        """For one sentence. A span is its first word, its last and its type. `[h, t]` is from head to tail."""
        first, last, inside, context, keys, values = self.words(words).float().chunk(6, -1)
        starts, ends, kinds = spans[:, 0] + 1, spans[:, 1] + 1, spans[:, 2]
        sums, places = inside.cumsum(0), torch.arange(len(words), device=words.device)
        own = first[starts] + last[ends] + (sums[ends] - sums[starts - 1]) / (ends - starts + 1)[:, None]
        head, tail, asking, asked = self.roles(own + self.kinds(kinds)).float().chunk(4, -1)
        low, high = torch.minimum(ends[:, None], ends), torch.maximum(starts[:, None], starts)
        backwards, gap = (starts[:, None] > starts).long(), high - low - 1
        amid = (places > low[..., None]) & (places < high[..., None])
        # A soft maximum of the words between, as one product of matrices.
        peak = torch.log1p(amid.float() @ context.clamp(max=20).exp()).float() / 4
        sides = torch.cat([peak * backwards[..., None], peak * (1 - backwards[..., None])], -1)
        focus = ((asking @ keys.T)[:, None] + asked @ keys.T).float().div(_WIDTH**0.5).softmax(-1)
        passed = ((starts > low[..., None]) & (ends < high[..., None])).sum(-1).clamp(max=_MOST_BETWEEN)
        pairs = head[:, None] + tail + asking[:, None] * asked + self.between(sides) + focus @ values
        pairs = pairs + self.kind_pairs(kinds[:, None] * self._types + kinds) + self.crossed(2 * passed + backwards)
        pairs = pairs + self.distances(2 * torch.bucketize(gap, _DISTANCES.to(gap.device)) + backwards)
        pairs = nn.functional.gelu(self.norm(pairs))
        # A pair is weighed against its reverse, and against the other pairs of its head and of its tail.
        rows, columns = (pairs.amax(side, keepdim=True).expand_as(pairs) for side in (1, 0))
        logits: Tensor = self.out(pairs + self.others(torch.cat([pairs, pairs.transpose(0, 1), rows, columns], -1)))
        return logits.float()


class Network(nn.Module):
    def __init__(self, encoder: Any, types: int, relations: int) -> None:
        super().__init__()
        hidden = encoder.config.hidden_size
        self.encoder, self.spans, self.pairs = encoder, SpanHead(hidden, types), PairHead(hidden, types, relations)
        self.norm = nn.Sequential(nn.LayerNorm(hidden), nn.Dropout(0.15))

    def read(self, batch: Batch) -> Tensor:
        """A vector for each word."""
        device = self.encoder.device
        input_ids, mask = batch.input_ids.to(device), batch.attention_mask.to(device)
        # Training's batches are of sentences of like length, and so have little padding.
        if can_pack(self.encoder) and not self.training:
            tokens = read_packed(self.encoder, input_ids, mask)
        else:
            tokens = self.encoder(input_ids=input_ids, attention_mask=mask).last_hidden_state
        words: Tensor = self.norm((batch.pooling.to(device) @ tokens.float()).float())
        return words

    def add_noise(self, strength: float) -> None:
        """NoisyTune: uniform noise on each of the encoder's matrices, in proportion to its spread."""
        with torch.no_grad():
            for weights in self.encoder.parameters():
                if weights.numel() > 1:
                    weights += (torch.rand_like(weights) - 0.5) * strength * weights.std()
