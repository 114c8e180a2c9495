"""How common a word is in everyday language, which stands in for a tagger and a stop list in some 40 languages."""

from collections.abc import Iterator
from functools import cache
from itertools import groupby
from math import log10

from atedata.documents import Document, Sentence
from atedata.errors import UserError
from atedata.tags import WordRange

# On the Zipf scale, where 6 is once in a thousand words. Commoner words are nearly all function words.
_FUNCTION_WORD = 5.7
_FILED_UNDER = {"no": "nb", "nn": "nb", "hr": "sh", "bs": "sh", "tl": "fil"}


class Everyday(dict[str, float]):
    """From a word in lower case to its Zipf frequency, which is 0 for an unknown one."""

    def __init__(self, lang: str) -> None:
        from wordfreq import available_languages

        self._lang = _FILED_UNDER.get(lang, lang)
        # These have no spaces between words.
        known = sorted(available_languages().keys() - {"ja", "zh"})
        if self._lang not in known:
            raise UserError(
                f"this method does not know the language {lang!r}, only {' '.join(known)}; "
                "set the language, or use a trained model or an LLM"
            )

    def __missing__(self, word: str) -> float:
        from wordfreq import get_frequency_dict

        frequency = get_frequency_dict(self._lang).get(word.rstrip("'’").casefold())
        self[word] = zipf = log10(frequency) + 9 if frequency else 0.0
        return zipf

    def is_content(self, word: str) -> bool:
        return self[word] < _FUNCTION_WORD and word[-1] not in ".'’" and sum(map(str.isalpha, word)) > 1


@cache
def everyday(lang: str) -> Everyday:
    return Everyday(lang)


def content_runs(document: Document, sentence: Sentence) -> Iterator[WordRange]:
    """The stretches between punctuation, numbers and function words."""
    language, place = everyday(document.lang), 0
    for is_content, words in groupby(document.words(sentence), lambda word: language.is_content(word.lower())):
        first, place = place, place + len(list(words))
        if is_content:
            yield first, place
