"""Keyphrases: a ranked list per document, matched exactly after stemming."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from atedata.documents import Corpus
from atedata.errors import require_between
from atedata.keyphrases import Keyphrases, Variants
from atedata.stems import join_stems
from eval.protocols import Protocol
from eval.ratios import Ratios, precision_recall_f1

CUT_OFFS = (3, 5, 10, 15)
_SRD_MOST = 200


@dataclass
class Verdict:
    """One document. `predicted` holds (place in the list as given, stems, present, right); `gold` (stems, present)."""

    listed: int
    predicted: list[tuple[int, str, bool, bool]] = field(default_factory=list)
    gold: list[tuple[str, bool]] = field(default_factory=list)


def score_key(side: str, measure: str, k: int | None) -> str:
    return f"{'' if side == 'all' else side + '/'}{measure}@{k or 'M'}"


def _judge(text: str, gold: Sequence[Variants], listed: Sequence[str], protocol: Protocol, prestemmed: bool) -> Verdict:
    if protocol.srd_filters:
        listed = [part for phrase in listed for part in phrase.split(";")][:_SRD_MOST]
        gold = [each for own in gold for each in ([(p,) for p in own[0].split(";")] if len(own) == 1 else [own])]
    source = f" {join_stems(protocol.text_words(text))} " if protocol.text_words else ""
    verdict = Verdict(len(listed))
    # Any spelling of a gold entry to its first, and whether some spelling is in the text.
    entries: dict[str, tuple[str, bool]] = {}
    for variants in gold:
        spellings = [(" ".join if prestemmed else join_stems)(protocol.phrase_words(each)) for each in variants]
        if not protocol.repeats_by_stem or (spellings[0] and spellings[0] not in entries):
            verdict.gold.append(entry := (spellings[0], any(f" {stems} " in source for stems in spellings)))
            entries.update(dict.fromkeys(spellings, entry))
    seen: set[str] = set()
    single_words = 0
    for place, phrase in enumerate(listed):
        words = protocol.phrase_words(phrase)
        stems = join_stems(words)
        right = stems in entries
        stems, present = entries[stems] if right else (stems, f" {stems} " in source)
        identity = stems if protocol.repeats_by_stem else " ".join(words)
        single_words += len(words) == 1
        if protocol.srd_filters and ("," in words or "." in words or (len(words) == 1 and single_words > 1)):
            continue
        if identity and identity not in seen:
            seen.add(identity)
            verdict.predicted.append((place, stems, present, right))
    return verdict


class Judgement:
    """Every document is judged once; each score is then a few sums."""

    def __init__(self, lists: Mapping[str, Sequence[str]], corpus: Corpus, protocol: Protocol) -> None:
        gold = corpus.annotation
        assert isinstance(gold, Keyphrases)
        self.protocol = protocol
        self.verdicts = [
            _judge(document.text, gold.lists[document.id], lists[document.id], protocol, gold.prestemmed)
            for document in corpus.documents
        ]
        numbered = list(enumerate(self.verdicts))
        rows = [(number, present, right) for number, own in numbered for _, _, present, right in own.predicted]
        self._predicted = np.array(rows, dtype=np.int64).reshape(-1, 3)
        gold_rows = [(number, present) for number, own in numbered for _, present in own.gold]
        self._gold = np.array(gold_rows, dtype=np.int64).reshape(-1, 2)
        self._listed = np.array([verdict.listed for verdict in self.verdicts], dtype=np.int64)

    def ratios(self, side: str, k: int | None, average: str) -> Ratios:
        """A row per document."""
        predicted, gold = (
            rows if side == "all" else rows[rows[:, 1] == (side == "present")] for rows in (self._predicted, self._gold)
        )
        documents, owner = len(self.verdicts), predicted[:, 0]
        lengths, wanted = np.bincount(owner, minlength=documents), np.bincount(gold[:, 0], minlength=documents)
        rank = np.arange(len(owner)) - (lengths.cumsum() - lengths)[owner]
        matches = np.bincount(owner, predicted[:, 2] * (rank < (k or np.inf)), minlength=documents)
        if self.protocol.divisor == "listed":
            divisor = np.minimum(self._listed, k) if k else self._listed
        else:
            divisor = k * ((lengths > 0) | (self.protocol.divisor == "k")) if k else lengths
        if average == "micro":
            return np.column_stack([matches, divisor, matches, wanted])
        counted = (wanted > 0) | self.protocol.counts_empty_gold
        return np.column_stack([matches / np.maximum(divisor, 1), counted, matches / np.maximum(wanted, 1), counted])

    def scores(self, cut_offs: Sequence[int] = CUT_OFFS) -> dict[str, float]:
        """The protocol's own average stands under the plain keys, and both under `micro/` and `macro/`."""
        for k in cut_offs:
            require_between("a cut-off", k, 1, whole=True)
        sides = ["all", "present", "absent"] if self.protocol.text_words else ["all"]
        ks = [*sorted({*cut_offs, *filter(None, self.protocol.headline[1:])}), None]
        by_average = {
            average: {
                score_key(side, measure, k): float(value)
                for side in sides
                for k in ks
                for measure, value in precision_recall_f1(self.ratios(side, k, average).sum(0)).items()
            }
            for average in ("micro", "macro")
        }
        both = {f"{average}/{key}": value for average, own in by_average.items() for key, value in own.items()}
        return by_average[self.protocol.average] | both
