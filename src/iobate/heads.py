"""From word vectors to the probability of every span. A batch's words stand in one flat row."""

import torch
from torch import Tensor, nn

from atedata.tags import ranges_from_tags

TAGS = ("O", "B", "I")
_SPAN_SIZE = 256
# Few spans are terms; starting there spares the first steps.
_SPAN_PRIOR_LOGIT = -3.0


def _following(values: Tensor, count: int) -> Tensor:
    """[words, ...] to [words, count, ...]: each word and those after it, with zeros past the end."""
    extended = torch.cat([values, values.new_zeros(count - 1, *values.shape[1:])])
    return torch.stack([extended[offset : offset + len(values)] for offset in range(count)], dim=1)


def iob_span_probabilities(logits: Tensor, room: Tensor, max_words: int) -> Tensor:
    """[words, golds, tags] to [words, lengths, golds]: B, then I to the span's end, then anything but I."""
    _, begins, continues = logits.float().softmax(-1).unbind(-1)
    lengths = torch.arange(1, max_words + 1, device=room.device)
    later = _following(continues, max_words + 1)[:, 1:] * (lengths < room[:, None])[..., None]
    inside = torch.cat([torch.ones_like(later[:, :1]), later[:, :-1]], dim=1).cumprod(1)
    return begins[:, None] * inside * (1 - later)


def argmax_spans(logits: Tensor, room: list[int], sentence_starts: list[bool]) -> list[tuple[int, int, int, float]]:
    """(first word, length, gold, mean tag probability) of the spans that the most likely tags mark."""
    probabilities, tag_ids = logits.float().softmax(-1).max(-1)
    spans = []
    for gold, (column, ids) in enumerate(zip(probabilities.T.tolist(), tag_ids.T.tolist(), strict=True)):
        tags = ["B" if starts and tag else TAGS[tag] for tag, starts in zip(ids, sentence_starts, strict=True)]
        for first, stop in ranges_from_tags(tags):
            if room[first]:
                spans.append((first, stop - first, gold, sum(column[first:stop]) / (stop - first)))
    return spans


class SpanHead(nn.Module):
    """Scores a span from its first word, its last word, the mean of its words and its length."""

    def __init__(self, word_size: int, golds: int, max_words: int) -> None:
        super().__init__()
        self.project = nn.Linear(word_size, 3 * _SPAN_SIZE)
        self.length = nn.Parameter(torch.randn(max_words, _SPAN_SIZE) * 0.1)
        self.classify = nn.Linear(_SPAN_SIZE, golds)
        nn.init.constant_(self.classify.bias, _SPAN_PRIOR_LOGIT)

    def forward(self, words: Tensor) -> Tensor:
        """[words, size] to logits [words, lengths, golds]."""
        first, last, inside = self.project(words).chunk(3, dim=-1)
        max_words = len(self.length)
        lengths = torch.arange(1, max_words + 1, device=words.device)[:, None]
        mean = _following(inside, max_words).cumsum(1) / lengths
        logits: Tensor = self.classify(
            nn.functional.gelu(first[:, None] + _following(last, max_words) + mean + self.length)
        )
        return logits
