"""Candidate phrases: noun phrases in English, and runs of content words where there is no tagger."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from typing import Any

from atedata.documents import Document, Sentence, Span, term_key
from atedata.errors import UserError
from atedata.everyday import content_runs
from atedata.matching import is_wordlike
from atedata.segmenting import chunks
from atedata.tags import WordRange, span_of

_NOUN_PHRASE = re.compile("[NJ]*N")
# The stop words that a tagger may call a noun or an adjective.
_STOP_WORDS = {"few", "i", "more", "most", "only", "other", "own", "same", "such", "s", "t", "d", "m", "o", "y", "a"}
_TAGGED_WORDS = 1000


@dataclass
class Candidate:
    text: str
    # Where it occurs, in characters and as the index of its first word in the document.
    spans: list[Span]
    positions: list[int]
    words: list[str]


@cache
def _tagger(name: str) -> Any:
    import spacy

    try:
        return spacy.load(name, exclude=["parser", "senter", "attribute_ruler", "lemmatizer", "ner"])
    except OSError as error:
        raise UserError(f"the tagger {name} is not installed: python -m spacy download {name}") from error


def _noun_phrases(document: Document, run: Sentence, tagger: str, starts: set[Span]) -> Iterator[WordRange]:
    """<NN.*|JJ>*<NN.*>"""
    from spacy.tokens import Doc

    nlp, words = _tagger(tagger), document.words(run)
    gaps = [document.text[end:start] for (_, end), (start, _) in pairwise(run)] + [""]
    kinds = ""
    for token in nlp(Doc(nlp.vocab, words, [bool(gap) for gap in gaps])):
        usable = is_wordlike(token.text) and token.lower_ not in _STOP_WORDS
        kinds += "N" if usable and token.tag_.startswith("NN") else "J" if usable and token.tag_ == "JJ" else "-"
    breaks = [0, *(index for index, word in enumerate(run) if index and word in starts), len(run)]
    for first, stop in pairwise(breaks):
        yield from (match.span() for match in _NOUN_PHRASE.finditer(kinds, first, stop))


def find_candidates(document: Document, tagger: str | None) -> list[Candidate]:
    """In order of first occurrence. `tagger` is a spaCy model for English."""
    found: dict[str, Candidate] = {}
    is_tagged, offset = tagger is not None and document.lang == "en", 0
    starts = {sentence[0] for sentence in document.sentences}
    for run in chunks(document, _TAGGED_WORDS) if is_tagged else document.sentences:
        for words in _noun_phrases(document, run, str(tagger), starts) if is_tagged else content_runs(document, run):
            span = span_of(run, words)
            text = document.text[slice(*span)]
            own = found.setdefault(term_key(text), Candidate(text, [], [], document.words(run[slice(*words)])))
            own.spans.append(span)
            own.positions.append(offset + words[0])
        offset += len(run)
    return list(found.values())
