"""What the tagger is taught about each window."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from atedata.documents import Corpus
from atedata.tags import tags_from_ranges
from atemodels.windows import Window
from iobate.heads import TAGS
from iobate.settings import TaggerSettings

# Longer than any term of a real glossary.
_LONGEST_TAGGED_TERM = 12


def window_labels(
    corpus: Corpus, windows: Sequence[Window], golds: Sequence[str], settings: TaggerSettings
) -> list[dict[str, Any]]:
    """Labels come from matching the gold lists, which hold the nested terms that a corpus's own tags lack.

    Per word: `tags` [golds], and `is_term` [lengths, golds] and `weights` [lengths] of the spans that start there.
    """
    longest = max(settings.max_words, _LONGEST_TAGGED_TERM)
    keys = [window.span_keys(corpus.documents[window.document].text, longest) for window in windows]
    counts = Counter(key for window in keys for starting in window for key in starting[: settings.max_words])
    terms_in = [[corpus.annotations[gold].terms_in(document) for gold in golds] for document in corpus.documents]
    labels = []
    for window, window_keys in zip(windows, keys, strict=True):
        tags, lists = [], terms_in[window.document]
        for terms in lists:
            found = [
                (first, first + length)
                for first, starting in enumerate(window_keys)
                for length, key in enumerate(starting, start=1)
                if key in terms
            ]
            tags.append([TAGS.index(tag) for tag in tags_from_ranges(found, len(window.words))])
        spans = [(starting + [""] * settings.max_words)[: settings.max_words] for starting in window_keys]
        labels.append(
            {
                "tags": [tag for word in zip(*tags, strict=True) for tag in word],
                "is_term": [key in terms for starting in spans for key in starting for terms in lists],
                "weights": [
                    counts[key] ** -float(settings.rarity) if key else 0.0 for starting in spans for key in starting
                ],
            }
        )
    return labels
