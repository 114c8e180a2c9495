"""What trains, validates and tests."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from atedata.documents import Corpus
from atedata.errors import ImpossibleCombination, UserError, require_between, require_one_of
from atedata.examples import choose_examples, without_examples
from atedata.keyphrase_sources import KeyphraseSource
from atedata.keyphrases import has_keyphrases
from atedata.sources import Source, TermSource
from atedata.storage import digest
from atedata.subsets import first_documents, held_out, some_sentences

TERM_LIST = "term-list"
# Of labels that must serve both training and validation.
VALIDATION_SHARE = 0.25


@dataclass(frozen=True)
class Split:
    """`scored` is the test set or, when `has_test` is false, the validation set in the chosen language."""

    train: Sequence[Corpus]
    val: tuple[Corpus, ...]
    scored: Corpus
    has_test: bool
    note: str | None = None
    protocol: str = TERM_LIST
    # The cut-offs for keyphrases.
    k: tuple[int, ...] = ()
    # The user's own text, which goes to no service that they did not choose.
    private: bool = False

    @property
    def val_is_target(self) -> bool:
        """Whether the validation set is of the scored set's own domain."""
        return any(_domain(corpus) == _domain(self.scored) for corpus in self.val)

    def with_in_domain_examples(self, seed: int) -> "Split":
        """Train on three sentences of the scored set, and take them and their terms out of the scoring."""
        if has_keyphrases(self.scored):
            raise ImpossibleCombination("method.demonstrations=in_domain is for term corpora")
        examples = choose_examples([self.scored], seed)
        return replace(
            self,
            train=tuple(example.as_corpus() for example in examples),
            scored=without_examples(self.scored, examples),
        )

    def with_labelled_sentences(self, count: int | None, seed: int) -> "Split":
        """Leave `count` labelled sentences in all, validation included."""
        if count is None:
            return self
        require_between("data.labelled", count, 4, whole=True)
        if not self.has_test or has_keyphrases(self.train[0]):
            raise ImpossibleCombination("data.labelled needs a term corpus and a test set")
        for_val = round(VALIDATION_SHARE * count)
        train, val = some_sentences(self.train, count - for_val, seed), some_sentences(self.val, for_val, seed)
        return replace(self, train=train, val=val)

    def scoring_discoveries(self) -> "Split":
        """Terms that are labelled in training or validation count neither for nor against a method."""
        known = frozenset(term for corpus in (*self.train, *self.val) for term in corpus.annotation.terms)
        if not self.has_test or has_keyphrases(self.scored):
            return self
        if self.scored.annotation.terms.keys() <= known:
            raise UserError(
                "every gold term of the test documents is also in the training documents, so nothing is left to "
                "discover; add documents or terms, or set data.discoveries=false"
            )
        qualifiers = (*self.scored.qualifiers, f"discoveries-only:{digest(known)[:8]}")
        return replace(self, scored=replace(self.scored, unscored_terms=known, qualifiers=qualifiers))


def split_by_document(corpus: Corpus, test_share: float) -> Split:
    require_between("data.held_out", test_share, 0.01, 0.99)
    labelled, test = held_out(corpus, test_share)
    train, val = held_out(labelled, VALIDATION_SHARE)
    return Split((train,), (val,), test, has_test=True)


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
    held_out: float | None = None,
    labelled: int | None = None,
    seed: int = 0,
    sources: Callable[[str], Source | None] = lambda _: None,
) -> Split:
    """Domains are held out in every language, because a domain's texts may be translations of each other."""
    test = None if test == "none" else test
    in_domain = held_out is not None and train is None
    if in_domain:
        split = split_by_document(corpus.load(lang, test or val, gold, tokenised), held_out or 0)
    elif isinstance(train, str) and (other := sources(train)) and other.name != corpus.name:
        scored = corpus.load(lang, test or val, gold, tokenised)
        split = Split(all_labels(other, lang, gold), (corpus.load(lang, val, gold),), scored, test is not None)
    else:
        held = {val, test or corpus.reserved_domain}
        domains = [domain for domain in corpus.domains if domain not in held] if train is None else _listed(train)
        if val != test and (overlap := sorted({val, test or val} & set(domains))):
            raise ImpossibleCombination(f"data.train overlaps the validation or test domain: {', '.join(overlap)}")
        if not domains:
            raise UserError("data.train names no domain")
        languages = corpus.languages if train_langs == "all" else _listed(train_langs or lang)
        split = Split(
            train=tuple(corpus.load(language, domain, gold) for language in languages for domain in domains),
            val=tuple(corpus.load(language, val, gold) for language in languages),
            scored=corpus.load(lang, test or val, gold, tokenised),
            has_test=test is not None,
        )
    if held_out is not None and not in_domain:
        split = replace(split, scored=split_by_document(split.scored, held_out).scored)
    if val == test and not in_domain:
        raise ImpossibleCombination(f"{val} is both the validation and the test domain; change data.val or data.test")
    split = replace(split, scored=first_documents(split.scored, limit), note=corpus.note)
    return split.with_labelled_sentences(labelled, seed)


def all_labels(source: Source, lang: str, gold: str) -> Sequence[Corpus]:
    """All that another corpus offers for training: a term corpus in `lang` if it has it, or else in every language."""
    if isinstance(source, KeyphraseSource):
        if "train" not in source.parts:
            raise ImpossibleCombination(f"data.train: {source.name} has no training set")
        return source.training("train")
    assert isinstance(source, TermSource)
    languages = [lang] if lang in source.languages else source.languages
    own_gold = gold if gold in source.golds else source.golds[0]
    return tuple(source.load(language, domain, own_gold) for language in languages for domain in source.domains)


def split_by_part(
    corpus: KeyphraseSource,
    test: str | None,
    train: str | None,
    protocol: str,
    k: Sequence[int],
    sources: Callable[[str], Source | None],
    limit: int | None = None,
    train_limit: int | None = None,
    val_limit: int | None = None,
    lang: str = "en",
    train_langs: object = None,
) -> Split:
    """The corpus's own validation set is used if it has one, and otherwise that of the corpus that trains."""
    test = None if test == "none" else test
    require_one_of("data.test", test or "none", ["test", "none"])
    for cut_off in k if isinstance(k, list | tuple) else [None]:
        require_between("each of the list data.k", cut_off, 1, whole=True)
    if lang != corpus.lang:
        raise ImpossibleCombination(f"{corpus.name} is in {corpus.lang} only")
    teacher = corpus if train in (None, corpus.name) else None if train == "none" else sources(str(train))
    if teacher is None and train != "none":
        raise UserError(f"data.train is {train!r}; name a corpus, or none")
    training = all_labels(teacher, lang, "") if teacher else ()
    if train_limit is not None and training:
        training = (first_documents(training[0], train_limit, "data.train_limit"),)
    with_val = [each for each in (corpus, teacher) if isinstance(each, KeyphraseSource) and "val" in each.parts]
    val = tuple(source.load("val") for source in with_val[:1])
    if not val and len(training) == 1 and has_keyphrases(training[0]):
        rest, part = held_out(training[0], VALIDATION_SHARE)
        training, val = (rest,), (part,)
    if not val and test is None:
        raise ImpossibleCombination(f"{corpus.name} has no validation set, so data.test cannot be none")
    val = tuple(first_documents(part, val_limit, "data.val_limit") for part in val)
    scored = first_documents(corpus.load(test) if test else val[0], limit)
    return Split(training, val, scored, test is not None, corpus.note, protocol, tuple(k))


def _domain(corpus: Corpus) -> str:
    """The parts of a published keyphrase corpus, named CORPUS/PART, are of one domain."""
    return corpus.name.partition("/")[0] if corpus.name.count("/") == 1 else corpus.name


def _listed(names: str | Sequence[str]) -> list[str]:
    return [names] if isinstance(names, str) else sorted(set(names), key=str)
