"""Which domains and languages train, validate and test."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from atedata.documents import Annotation, Corpus
from atedata.errors import UserError, require_between
from atedata.examples import choose_examples, without_examples
from atedata.matching import LooseText
from atedata.sources import TermSource


@dataclass(frozen=True)
class Split:
    """`scored` is the test set or, when `has_test` is false, the validation domain in the chosen language."""

    train: tuple[Corpus, ...]
    val: tuple[Corpus, ...]
    scored: Corpus
    has_test: bool
    note: str | None = None

    def with_in_domain_examples(self, seed: int) -> "Split":
        """Train on three sentences of the scored set, and take them and their terms out of the scoring."""
        examples = choose_examples([self.scored], seed)
        return replace(
            self,
            train=tuple(example.as_corpus() for example in examples),
            scored=without_examples(self.scored, examples),
        )


def split_by_domain(
    corpus: TermSource,
    lang: str,
    gold: str,
    val: str,
    test: str | None,
    train: str | Sequence[str] | None = None,
    train_langs: str | Sequence[str] | None = None,
    tokenised: bool = False,
    limit: int | None = None,
) -> Split:
    """Domains are held out in every language, because a domain's texts may be translations of each other."""
    test = None if test == "none" else test
    if val == test:
        raise UserError(f"{val} is both the validation and the test domain; change data.val or data.test")
    held_out = {val, test or corpus.reserved_domain}
    domains = [domain for domain in corpus.domains if domain not in held_out] if train is None else _listed(train)
    if overlap := sorted({val, test or val} & set(domains)):
        raise UserError(f"data.train overlaps the validation or test domain: {', '.join(overlap)}")
    languages = corpus.languages if train_langs == "all" else _listed(train_langs or lang)
    if not domains:
        raise UserError("data.train names no domain")

    scored = corpus.load(lang, test or val, gold, tokenised)
    if limit is not None:
        require_between("data.limit", limit, 1, whole=True)
        scored = first_documents(scored, limit)
    return Split(
        train=tuple(corpus.load(language, domain, gold) for language in languages for domain in domains),
        val=tuple(corpus.load(language, val, gold) for language in languages),
        scored=scored,
        has_test=test is not None,
        note=corpus.note,
    )


def _listed(names: str | Sequence[str]) -> list[str]:
    return [names] if isinstance(names, str) else sorted(set(names), key=str)


def first_documents(corpus: Corpus, count: int) -> Corpus:
    """The first documents, with the gold entries that occur in them."""
    if count >= len(corpus.documents):
        return corpus
    documents = corpus.documents[:count]
    text = LooseText("\n\0\n".join(document.text for document in documents))
    annotations = {
        name: Annotation(
            {term: label for term, label in annotation.terms.items() if text.find(term)},
            {document.id: annotation.mentions[document.id] for document in documents},
        )
        for name, annotation in corpus.annotations.items()
    }
    qualifier = f"subset:first-{count}-of-{len(corpus.documents)}-documents"
    return replace(corpus, documents=documents, annotations=annotations, qualifiers=(*corpus.qualifiers, qualifier))
