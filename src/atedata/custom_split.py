"""What trains, validates and tests in the user's own corpus."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from atedata.custom_corpus import GOLD, VALIDATION_NAMES, load_domains
from atedata.documents import Corpus
from atedata.errors import ImpossibleCombination, require_one_of
from atedata.keyphrases import has_keyphrases
from atedata.sources import Source
from atedata.splits import TERM_LIST, VALIDATION_SHARE, Split, all_labels, split_by_document
from atedata.subsets import first_documents, held_out

_TEST_SHARE = 0.25
_GLOSSARY_NOTE = "Terms that the glossary lacks count as wrong, so precision is a lower bound."
_DISCOVERY_NOTE = "Terms that are labelled in the training or validation documents are not scored."


def _by_domain(domains: dict[str, Corpus], test: str, val: str | None, train: Sequence[str] | None) -> Split:
    others = [name for name in domains if name != test]
    if val is None and (len(others) > 1 or others[0] in VALIDATION_NAMES):
        val = next(
            (name for name in others if name in VALIDATION_NAMES), [name for name in others if name != "train"][-1]
        )
    training = [name for name in others if name != val] if train is None else list(map(str, train))
    for name in [*training, *filter(None, [val])]:
        require_one_of("a domain", name, domains)
    if val == test or {val, test} & set(training) or not training:
        raise ImpossibleCombination("the training, validation and test domains must all differ")
    if val is None:
        rest, part = held_out(domains[training[0]], VALIDATION_SHARE)
        return Split((rest,), (part,), domains[test], has_test=True)
    return Split(tuple(domains[name] for name in training), (domains[val],), domains[test], has_test=True)


def split_custom(
    path: str,
    glossary: str | None,
    lang: str | None,
    subject: str | None,
    test: str | None,
    val: str | None,
    train: str | Sequence[str] | None,
    held_out: float | None,
    discoveries: bool,
    protocol: str | None,
    k: Sequence[int],
    limit: int | None,
    labelled: int | None,
    seed: int,
    sources: Callable[[str], Source | None],
    train_langs: object = None,
) -> Split:
    domains = load_domains(path, glossary, lang, subject)
    tested = str(test) if test not in (None, "none") else "test" if "test" in domains else [*domains][-1]
    require_one_of("data.test", tested, domains)
    other = sources(train) if isinstance(train, str) and train not in domains else None
    if len(domains) == 1 or held_out is not None:
        split = split_by_document(domains[tested], _TEST_SHARE if held_out is None else held_out)
    else:
        own = None if other else [train] if isinstance(train, str) else train
        split = _by_domain(domains, tested, None if val is None else str(val), own)
    for_terms = not has_keyphrases(split.scored)
    discoveries = discoveries and for_terms and test != "none"
    # Before any labels are replaced or left out, so that every run on this corpus scores the same terms.
    split = split.scoring_discoveries() if discoveries else split
    if test == "none":
        split = replace(split, scored=split.val[0], has_test=False)
    if other:
        split = replace(split, train=all_labels(other, split.scored.lang, GOLD))
    notes = [_GLOSSARY_NOTE] * (glossary is not None) + [_DISCOVERY_NOTE] * discoveries
    split = replace(
        split,
        scored=first_documents(split.scored, limit),
        note=" ".join(notes) or None,
        protocol=protocol or (TERM_LIST if for_terms else "standard"),
        k=() if for_terms else tuple(k),
        private=True,
    )
    return split.with_labelled_sentences(labelled, seed)
