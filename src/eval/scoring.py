"""The scores of predictions on any corpus, and the signature that says what they mean."""

from collections.abc import Sequence
from typing import Any

from atedata.documents import Corpus
from atedata.errors import ImpossibleCombination
from atedata.keyphrases import has_keyphrases
from atedata.method import Prediction
from atedata.splits import TERM_LIST
from eval.keyphrases import CUT_OFFS, Judgement, score_key
from eval.protocols import protocol_named
from eval.terms import count_predictions

SCORER_VERSION = 1


def signature(*data: str, protocol: str = TERM_LIST) -> str:
    matching = "exact-lowercase" if protocol == TERM_LIST else "exact-porter"
    return "|".join([*data, f"match:{matching}", f"protocol:{protocol}", f"scorer:{SCORER_VERSION}"])


def corpus_signature(corpus: Corpus, protocol: str = TERM_LIST) -> str:
    if has_keyphrases(corpus):
        protocol_named(protocol)
    elif protocol != TERM_LIST:
        raise ImpossibleCombination(f"the protocol {protocol} is for keyphrases, but {corpus.name} has a term list")
    family, _, test_set = corpus.name.partition("/")
    data = f"corpus:{family}-{corpus.version}", f"test:{test_set}", f"gold:{corpus.gold}", *corpus.qualifiers
    return signature(*data, protocol=protocol)


def headline(protocol: str) -> str:
    """The key of the score that tables sort by."""
    if protocol == TERM_LIST:
        return "f1"
    side, k = protocol_named(protocol).headline
    return score_key(side, "f1", k)


def judge(predictions: Sequence[Prediction], corpus: Corpus, protocol: str) -> Judgement:
    lists = {prediction.id: [phrase.text for phrase in prediction.accepted] for prediction in predictions}
    return Judgement(lists, corpus, protocol_named(protocol))


def scores(
    predictions: Sequence[Prediction], corpus: Corpus, protocol: str = TERM_LIST, k: Sequence[int] = CUT_OFFS
) -> dict[str, Any]:
    if protocol == TERM_LIST:
        return count_predictions(predictions, corpus).scores()
    return judge(predictions, corpus, protocol).scores(k)
