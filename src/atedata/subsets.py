"""Parts of a corpus, each with no more labels than its own text shows."""

import random
from collections.abc import Sequence
from dataclasses import replace

from atedata.documents import Annotation, Corpus, Document, Sentence
from atedata.errors import UserError, require_between
from atedata.keyphrases import Keyphrases, keyphrase_annotation
from atedata.matching import LooseText


def with_documents(corpus: Corpus, documents: Sequence[Document], qualifier: str | None = None) -> Corpus:
    """Keep the gold entries that occur in the sentences of `documents`."""
    annotations: dict[str, Annotation] = {}
    text = None
    for name, own in corpus.annotations.items():
        if isinstance(own, Keyphrases):
            annotations[name] = keyphrase_annotation(
                {each.id: own.lists[each.id] for each in documents}, own.prestemmed
            )
            continue
        text = text or LooseText("\n\0\n".join(each.text_of(words) for each in documents for words in each.sentences))
        terms = {term: label for term, label in own.terms.items() if text.find(term)}
        annotations[name] = Annotation(terms, {each.id: own.mentions[each.id] for each in documents})
    qualifiers = (*corpus.qualifiers, qualifier) if qualifier else corpus.qualifiers
    return replace(corpus, documents=tuple(documents), annotations=annotations, qualifiers=qualifiers)


def first_documents(corpus: Corpus, count: int | None, setting: str = "data.limit") -> Corpus:
    if count is None:
        return corpus
    require_between(setting, count, 1, whole=True)
    if count >= len(corpus.documents):
        return corpus
    return with_documents(
        corpus, corpus.documents[:count], f"subset:first-{count}-of-{len(corpus.documents)}-documents"
    )


def held_out(corpus: Corpus, share: float) -> tuple[Corpus, Corpus]:
    """The rest, and about `share` of the documents. The choice never varies, and copies of a text stay together."""
    texts = sorted({" ".join(document.text.lower().split()) for document in corpus.documents})
    if len(texts) < 2:
        raise UserError(f"{corpus.name} has too few different documents to hold some out")
    chosen = set(random.Random(0).sample(texts, min(max(1, round(share * len(texts))), len(texts) - 1)))
    parts: tuple[list[Document], list[Document]] = [], []
    for document in corpus.documents:
        parts[" ".join(document.text.lower().split()) in chosen].append(document)
    qualifier = f"held-out:{len(parts[1])}-of-{len(corpus.documents)}-documents"
    return with_documents(corpus, parts[0]), with_documents(corpus, parts[1], qualifier)


def some_sentences(corpora: Sequence[Corpus], count: int, seed: int) -> tuple[Corpus, ...]:
    """`count` different sentences in all. With the same seed, a larger sample holds every smaller one."""
    places = {
        tuple(document.words(sentence)): (number, index, sentence)
        for number, corpus in enumerate(corpora)
        for index, document in enumerate(corpus.documents)
        for sentence in document.sentences
    }
    order = list(places.values())
    if count > len(order):
        raise UserError(f"data.labelled needs {count} sentences from {corpora[0].name}, which has {len(order)}")
    random.Random(seed).shuffle(order)
    chosen: dict[int, dict[int, list[Sentence]]] = {}
    for number, index, sentence in sorted(order[:count]):
        chosen.setdefault(number, {}).setdefault(index, []).append(sentence)
    return tuple(
        with_documents(
            corpora[number],
            [replace(corpora[number].documents[index], sentences=tuple(kept)) for index, kept in own.items()],
        )
        for number, own in chosen.items()
    )
