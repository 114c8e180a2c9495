"""How much of the test set a method could have seen in its training data or its demonstrations."""

from collections.abc import Iterable, Sequence

from atedata.documents import Corpus, Document, term_key
from atedata.segmenting import Segmented
from atedata.shingles import SHINGLE_WORDS, shingles
from atedata.stems import plain_words


def passages(document: Document) -> list[str]:
    """The document's text, without the sentences that a split has taken out."""
    if isinstance(document.sentences, Segmented):
        return [document.text]
    return [document.text_of(sentence) for sentence in document.sentences]


def _hashes(text: str) -> list[int]:
    return list(map(hash, shingles(plain_words(text))))


class LeakCheck:
    def __init__(self, scored: Corpus) -> None:
        self._scored = scored
        self._gold = scored.annotation.terms.keys() - scored.unscored_terms

    def _texts(self) -> Iterable[str]:
        return (text for document in self._scored.documents for text in passages(document))

    def shares(self, name: str, texts: Iterable[str], phrases: Iterable[str]) -> dict[str, float]:
        """The share of test words in a run of eight that `texts` have too, and of gold phrases among `phrases`."""
        own: set[int] | None = None
        shared: set[int] = set()
        for text in texts:
            own = own if own is not None else {key for each in self._texts() for key in _hashes(each)}
            shared |= own.intersection(_hashes(text))
        covered = total = 0
        for text in self._texts() if shared else ():
            starts = [place for place, key in enumerate(_hashes(text)) if key in shared]
            covered += len({place + offset for place in starts for offset in range(SHINGLE_WORDS)})
            total += len(plain_words(text))
        gold = self._gold.intersection(map(term_key, phrases))
        return {f"leak/{name}_text": covered / max(total, 1), f"leak/{name}_gold": len(gold) / max(len(self._gold), 1)}


def known_phrases(corpora: Sequence[Corpus]) -> set[str]:
    return {term for corpus in corpora for term in corpus.annotation.terms}
